package staleness

import (
	"path"
	"slices"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/references"
)

// checkBraces checks each path that a pattern such as src/{cart,till}.ts spells out.
func (p *project) checkBraces(t *document, ref references.Reference) (all []checkedPath) {
	// Braces in the extension offer a choice, as in config.{js,ts}.
	choice := strings.Contains(ref.Path, ".{")
	for _, name := range references.Spellings(ref.Path) {
		one := ref
		one.Path, one.Placeholder = name, references.IsPlaceholder(name)
		if strings.ContainsAny(name, "*<{$") {
			return nil
		}
		fact, cue, there := p.checkPath(t, one)
		if there && choice {
			return nil
		}
		all = append(all, checkedPath{one, withoutFix(fact), cue, there}) // One name cannot stand for the whole pattern.
	}
	return all
}

// checkAlias checks an import such as @/lib/money. Each bundler sets the folder behind "@/"
// in its own way, so any folder may be it, and the extension may be left out.
func (p *project) checkAlias(t *document, ref references.Reference) (fact *facts.MissingPath, cue string, there bool) {
	ending := strings.Trim(path.Clean(ref.Path), "/")
	if strings.ContainsAny(ending, "*<{$") || ending == "" {
		return nil, "", false
	}
	if p.present().endingIn(ending) != nil || p.present().hasModule(ending) || p.index().hidden.hasModule(ending) {
		return nil, "", true
	}
	var candidates []candidate
	for _, name := range p.former()[stemKey(ending)] {
		for _, rest := range []string{ending, ending + path.Ext(name)} {
			if endsIn(name, rest) && isUnder(t.scope, name) && !isRetired(strings.TrimSuffix(name, rest)) {
				candidates = append(candidates, candidate{"", path.Clean(strings.TrimSuffix(name, rest)), rest})
			}
		}
	}
	if fact = p.checkFormer(t, ref, slices.Compact(candidates)); fact != nil {
		return fact, "", false
	}
	folder := path.Dir(ending)
	matches := p.liveMatches(folder)
	if folder == "." || len(matches) == 0 {
		return nil, "", false
	}
	if ref.Placeholder {
		cue = cuePlaceholder
	}
	return p.describe(t, ref, candidate{"", path.Clean(strings.TrimSuffix(matches[0], folder)), ending}, p.neverOrUnknown()), cue, false
}

// respellAlias writes a new path as an alias, if that still reaches it.
func respellAlias(ref references.Reference, old candidate, to string) string {
	if !isUnder(old.base, to) || strings.ContainsAny(to, "`\"'\\<>|;&#\n $") {
		return ""
	}
	to = strings.TrimPrefix(to, old.base+"/")
	if !strings.HasSuffix(path.Clean(ref.Path), old.rest) {
		to = strings.TrimSuffix(to, path.Ext(to))
	}
	return "/" + to + ref.Path[len(strings.TrimSuffix(ref.Path, "/")):]
}
