package staleness

import (
	"maps"
	"path"
	"slices"
	"strings"

	"agy-audit/internal/glob"
	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/references"
)

// pattern is a glob with the folders from which it may start.
type pattern struct {
	text  string
	bases []string
}

// anywhere is the base of a pattern in prose, which leaves out the folder that it speaks of.
const anywhere = "**"

// matcher returns a test of a file's name. A pattern with no slash matches at any depth.
func (g pattern) matcher() func(name string) bool {
	const meta = `*?[]{}\`
	text, bases := strings.Trim(strings.TrimPrefix(g.text, "./"), "/"), g.bases
	if !strings.Contains(text, "/") {
		bases = []string{anywhere}
	}
	// The literal start and end rule out most of a large tree without the cost of matching.
	start, end := text[:strings.IndexAny(text+"*", meta)], strings.Trim(text[strings.LastIndexAny(text, meta)+1:], "/")
	var forms []string
	for _, base := range bases {
		// Brackets name real folders in several web frameworks.
		forms = append(forms, path.Join(base, text), path.Join(base, strings.NewReplacer("[", `\[`, "]", `\]`).Replace(text)))
	}
	forms = slices.Compact(forms)
	return func(name string) bool {
		return strings.Contains(name, start) && strings.Contains(name, end) && glob.MatchAny(forms, name)
	}
}

// checkGlobs records the patterns, in a rule's frontmatter or in a text, that have lost all their files.
func (p *project) checkGlobs(r *results, t *document) {
	own := map[string]facts.Glob{}
	for _, reading := range t.Readings {
		for _, entry := range reading.Globs {
			own[entry.Pattern] = entry
		}
	}
	for _, text := range slices.Sorted(maps.Keys(own)) {
		entry, start := own[text], indexOfItem(t.Text[:t.BodyStart], text)
		if entry.Matches == nil || *entry.Matches || entry.Bracketed || start < 0 {
			continue
		}
		ref := references.Reference{Start: start, End: start + len(text), Form: references.FormCode}
		if fact, ok := p.checkGlob(t, ref, pattern{text, []string{".", t.scope}}); ok {
			fact.Key = entry.Key
			fact.Covered = fact.Rename != nil && slices.ContainsFunc(slices.Collect(maps.Keys(own)), func(other string) bool {
				return pattern{other, []string{".", t.scope}}.matcher()(fact.Rename.To)
			})
			r.DeadGlobs = append(r.DeadGlobs, fact)
		}
	}
	for _, ref := range t.references {
		if !isGlob(ref) || t.vendored || p.checkPattern(t, ref) != nil { // That one reports a folder that is gone.
			continue
		}
		if fact, ok := p.checkGlob(t, ref, pattern{ref.Path, []string{anywhere}}); ok {
			fact.Logged = t.isLogged(ref.Start)
			r.DeadGlobs = append(r.DeadGlobs, fact)
		}
	}
}

// indexOfItem finds a pattern in frontmatter, but not within a longer one or a sentence.
func indexOfItem(header, item string) int {
	for from := 0; item != ""; {
		i := strings.Index(header[from:], item)
		if i < 0 {
			break
		}
		start := from + i
		from = start + len(item)
		before, after := strings.TrimRight(header[:start], " "), strings.TrimLeft(header[from:], " ")+"\n"
		if before != "" && strings.ContainsAny(before[len(before)-1:], `:,-["'`) && strings.ContainsAny(after[:1], ",]#\"'\n") {
			return start
		}
	}
	return -1
}

// isGlob is true for a pattern of files within the project, with no other blank to fill in.
func isGlob(ref references.Reference) bool {
	return strings.Contains(ref.Path, "*") && !ref.Alias && ref.Form != references.FormTree && !strings.ContainsAny(ref.Path[:1], "/~") &&
		!strings.Contains(ref.Path, "..") && !references.IsPlaceholder(strings.NewReplacer("*", "a", "{", "", "}", "").Replace(ref.Path))
}

func (p *project) checkGlob(t *document, ref references.Reference, g pattern) (fact facts.DeadGlob, dead bool) {
	const mostTried, mostFollowed = 200, 20
	matchesName := g.matcher()
	// In prose, a pattern does not speak of fixtures or archives, unless it names them.
	matches := func(name string) bool {
		return matchesName(name) && (g.bases[0] != anywhere || isRetired(g.text) || !isRetired(name))
	}
	if p.history.head() == nil || slices.ContainsFunc(p.tree.Files, matches) {
		return fact, false
	}
	when, evidence := p.dated(t, ref.Start)
	if when == nil || p.isSparse(matches) {
		return fact, false
	}
	var then []string
	tried := 0
	for _, name := range p.goneSince(when) {
		if !matches(name) {
			continue
		}
		if tried++; p.history.at(when, name) != "" && !p.ignores(name) {
			then = append(then, name)
		}
		if tried == mostTried || len(then) == mostFollowed {
			break
		}
	}
	if len(then) == 0 {
		return fact, false
	}
	ref.Placeholder = false
	fact = facts.DeadGlob{Mention: t.mention(ref), Past: facts.Past{Existed: evidence}}
	fact.Matched, fact.Rename = p.followGlob(g, then, when)
	if fact.Removal, _ = p.removalOf(fact.Matched); fact.Rename != nil && fact.Written != g.text {
		fact.Rename.Replacement = ""
	}
	return fact, true
}

// goneSince lists the files that are not there, and that were deleted after a commit, the last to go first.
func (p *project) goneSince(when *commit) (gone []string) {
	gone = slices.DeleteFunc(slices.Clone(p.uncommitted()), p.has)
	for _, c := range p.history.commits[:when.order] {
		for _, change := range c.changes {
			if change.Status == 'D' && p.history.removals[change.Path] == c {
				gone = append(gone, change.Path)
			}
		}
	}
	return gone
}

// followGlob picks the file that shows best what became of a pattern's files. Its rename has a
// replacement if most of them were renamed, and one new pattern matches them all.
func (p *project) followGlob(g pattern, then []string, when *commit) (matched string, rename *facts.Rename) {
	matched = then[0]
	var moved []string
	certain := false
	for _, from := range then {
		to, sure := p.renamed(from)
		if to == "" {
			continue
		}
		if moved, certain = append(moved, to), certain || sure; rename == nil {
			matched, rename = from, &facts.Rename{To: to, Archived: isArchived(from, to)}
		}
	}
	if !certain || rename.Archived || len(moved)*2 <= len(then) {
		return matched, rename
	}
	for _, text := range respellGlob(g.text, matched, rename.To) {
		matches := pattern{text, g.bases}.matcher()
		// Files that went into an older folder must not bring its other files under the pattern.
		widens := func(name string) bool {
			return path.Dir(matched) != path.Dir(rename.To) && matches(name) && p.history.at(when, name) != ""
		}
		if !slices.ContainsFunc(moved, func(name string) bool { return !matches(name) }) && !slices.ContainsFunc(p.tree.Files, widens) {
			rename.Replacement = text
			break
		}
	}
	return matched, rename
}

// respellGlob lists the ways to do to a pattern what a rename did to one of its files.
func respellGlob(text, from, to string) (all []string) {
	if strings.ContainsAny(to, "`\"'\\<>|;&#\n ,:*?[]{}$!") {
		return nil
	}
	if stem, ok := strings.CutSuffix(text, path.Ext(from)); ok {
		text = stem + path.Ext(to)
	}
	all = []string{text}
	old, now := strings.Split(from, "/"), strings.Split(to, "/")
	// Each round leaves out one more of the last parts.
	for ; len(old) > 0 && len(now) > 0; old, now = old[:len(old)-1], now[:len(now)-1] {
		for skip := 0; skip < min(len(old), len(now)) && (skip == 0 || old[skip-1] == now[skip-1]); skip++ {
			before, after, ok := strings.Cut("/"+text+"/", "/"+path.Join(old[skip:]...)+"/")
			if ok {
				whole := before + "/" + path.Join(now[skip:]...) + "/" + after
				all = append(all, whole[1:len(whole)-1])
			}
		}
	}
	return all
}
