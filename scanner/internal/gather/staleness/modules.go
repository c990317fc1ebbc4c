package staleness

import (
	"path"
	"slices"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/references"
)

// checkModules checks the modules that a text imports or runs. Only those that were there when it was written count.
func (p *project) checkModules(t *document) (paths []checkedPath) {
	if t.vendored {
		return nil
	}
	for _, ref := range t.modules[:min(len(t.modules), mostReferences)] {
		if slices.ContainsFunc(t.references, func(other references.Reference) bool { return other.End == ref.End && other.Alias }) {
			continue
		}
		var fact *facts.MissingPath
		if ref.Alias {
			fact, _, _ = p.checkAlias(t, ref)
		} else {
			fact = p.checkPythonModule(t, ref)
		}
		if provenOnly(fact) != nil {
			paths = append(paths, checkedPath{ref: ref, fact: fact})
		}
	}
	return paths
}

// checkPythonModule looks for a module in any folder, since any may be on Python's path.
func (p *project) checkPythonModule(t *document, ref references.Reference) *facts.MissingPath {
	top, _, _ := strings.Cut(ref.Path, "/")
	if p.present().endingIn(top) == nil || p.present().hasModule(ref.Path) || p.index().hidden.hasModule(ref.Path) {
		return nil
	}
	var candidates []candidate
	for _, rest := range []string{ref.Path + ".py", ref.Path} {
		for _, name := range p.former().endingIn(rest) {
			if base := strings.TrimSuffix(name, rest); isUnder(t.scope, name) && !isRetired(base) {
				candidates = append(candidates, candidate{"", path.Clean(base), rest})
			}
		}
	}
	return withoutFix(p.checkFormer(t, ref, candidates))
}

// withoutFix is for a place over which no path can be written.
func withoutFix(fact *facts.MissingPath) *facts.MissingPath {
	if fact != nil && fact.Rename != nil {
		fact.Rename.Replacement, fact.Rename.Labelled = "", nil
	}
	return fact
}
