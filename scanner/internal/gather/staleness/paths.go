package staleness

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/references"
)

// checkedPath is a path with what checkPath says of it.
type checkedPath struct {
	ref   references.Reference
	fact  *facts.MissingPath
	cue   string
	there bool
}

func (c checkedPath) isNested() bool { return strings.Contains(strings.Trim(c.ref.Path, "./"), "/") }

// checkPaths records the paths in the documents that lead nowhere, and for each document how many do lead somewhere.
func (p *project) checkPaths(r *results, documents []*document) {
	var missing []facts.MissingPath
	for _, t := range documents {
		paths, found := p.checkEach(t), map[string]bool{}
		for _, c := range paths {
			if c.there && c.isNested() {
				found[c.ref.Path] = true
			}
		}
		if len(found) > 0 {
			r.PathCounts = append(r.PathCounts, facts.PathCount{Path: t.Path, Found: len(found)})
		}
		missing = append(missing, p.recordMissing(r, t, paths)...)
	}
	targets := make([]string, len(missing))
	for i, fact := range missing {
		targets[i] = fact.Target
	}
	ignored := p.ignored(targets)
	missing = slices.DeleteFunc(missing, func(m facts.MissingPath) bool { return ignored[m.Target] })
	p.markStillNamed(missing)
	r.MissingPaths = append(r.MissingPaths, missing...)
}

func (p *project) checkEach(t *document) (paths []checkedPath) {
	for _, ref := range t.references {
		if ref.Path == "" {
			continue
		}
		fact, cue, there := p.checkPath(t, ref)
		if paths = append(paths, checkedPath{ref, fact, cue, there}); fact == nil && !there && len(paths) < 2*mostReferences {
			paths = append(paths, p.checkBraces(t, ref)...)
		}
	}
	if slices.ContainsFunc(paths, func(c checkedPath) bool { return c.fact != nil }) {
		t.markLayouts(paths)
	}
	return append(paths, p.checkModules(t)...)
}

// recordMissing records a document's doubted paths, and returns the asserted ones.
func (p *project) recordMissing(r *results, t *document, paths []checkedPath) (missing []facts.MissingPath) {
	var goneEntry string
	for _, c := range paths {
		isEntry := c.ref.Form == references.FormTree
		if isEntry && goneEntry != "" && isUnder(goneEntry, c.ref.Path) {
			folder := &missing[len(missing)-1]
			folder.Entries = append(folder.Entries, t.mention(c.ref))
			continue
		}
		if goneEntry = ""; c.fact == nil {
			continue
		}
		if record(r, &missing, &r.Doubted.MissingPaths, c.fact, &c.fact.Mention, c.cue); c.cue != "" {
			continue
		}
		fact := &missing[len(missing)-1]
		fact.Near, fact.Header = t.other(p.nearPath(fact.Target)), t.inHeader(c.ref.Start)
		fact.Bracketed = t.inBracketedList(c.ref)
		if isEntry && (fact.Existed == facts.WhenWritten || c.isNested()) {
			goneEntry = strings.TrimSuffix(c.ref.Path, "/") // It stands for what is drawn under it.
		}
	}
	return missing
}

// other passes on a path that a hint may send the text to: not the text itself, nor a file that was put away.
func (t *document) other(name string) string {
	if name == t.name || slices.Contains(t.Aliases, name) || isRetired(name) {
		return ""
	}
	return name
}

// checkPath says whether a path is there, and if it is known not to be, what became of it and which cue puts that in doubt.
func (p *project) checkPath(t *document, ref references.Reference) (fact *facts.MissingPath, cue string, there bool) {
	if ref.Alias {
		return p.checkAlias(t, ref)
	}
	if p.hasBeside(t, ref) {
		return nil, "", true
	}
	candidates := p.candidates(t, ref)
	if len(candidates) == 0 || slices.ContainsFunc(candidates, func(c candidate) bool { return p.has(c.target()) || p.isOpaque(c.target()) }) {
		return nil, "", len(candidates) > 0
	}
	if ref.Placeholder && strings.ContainsAny(ref.Path, "*<{$") {
		return p.checkPattern(t, ref), "", false
	}
	ending := tail(ref, candidates)
	if matches := p.liveMatches(ending); len(matches) > 0 {
		return p.checkDisplaced(t, ref, candidates, matches), "", true
	}
	if ending != "" && !references.HasExtension(ending) && p.present().hasModule(ending) {
		if strings.HasSuffix(ref.Path, "/") { // A folder may have become a file.
			fact = provenOnly(p.checkAnyFormer(t, ref, candidates, ending))
		}
		return fact, "", true
	}
	if ref.Form == references.FormProse && !p.looksMeant(ref, candidates) {
		return p.describe(t, ref, candidates[0], facts.NotKnown), cueWordlike, false
	}
	if p.isHidden(candidates, ending) || p.isOutside(t, ref, candidates) {
		return nil, "", false
	}
	if fact := p.checkAnyFormer(t, ref, candidates, ending); fact != nil {
		return fact, "", false
	}
	fact, cue = p.describeUnknown(t, ref, candidates)
	return fact, cue, false
}

// isOutside says whether a path may stand for what is not in the repository: for the repository itself
// at the top of a tree, or for one beside it. A link and a skill start from their own folder, so theirs do not.
func (p *project) isOutside(t *document, ref references.Reference, candidates []candidate) bool {
	if ref.Form == references.FormTree {
		return strings.TrimSuffix(ref.Path, "/") == filepath.Base(p.root)
	}
	sibling, _, nested := strings.Cut(strings.TrimPrefix(ref.Path, "../"), "/")
	if !strings.HasPrefix(ref.Path, "../") || !nested || sibling == ".." || t.scope != "." || ref.Form == references.FormLink || t.Kind == facts.KindSkill {
		return false
	}
	return !slices.ContainsFunc(candidates, func(c candidate) bool {
		folder := path.Join(c.base, "..", sibling)
		return p.has(folder) || p.former().has(folder)
	})
}

// liveMatches finds a path in any folder, since texts leave out the folder that they speak of.
func (p *project) liveMatches(ending string) []string {
	if ending == "" {
		return nil
	}
	return slices.DeleteFunc(p.present().endingIn(ending), func(name string) bool {
		return isRetired(strings.TrimSuffix(name, ending))
	})
}

// looksMeant tells a folder in prose from "and/or", which is not worth a search of the history.
func (p *project) looksMeant(ref references.Reference, candidates []candidate) bool {
	first, _, _ := strings.Cut(ref.Path, "/")
	return references.HasExtension(ref.Path) || strings.HasSuffix(ref.Path, "/") || strings.Count(ref.Path, "/") > 1 ||
		p.isFolder(path.Join(candidates[0].base, first)) || slices.Contains(sourceFolders, first)
}

var sourceFolders = strings.Fields("app apps cmd docs internal lib libs packages pkg scripts src tests tools")

// isHidden says whether a path may be in a submodule, or be left off the disk by a sparse checkout.
func (p *project) isHidden(candidates []candidate, ending string) bool {
	index := p.index()
	return ending != "" && index.hidden.endingIn(ending) != nil || slices.ContainsFunc(candidates, func(c candidate) bool {
		for name := c.target(); name != "."; name = path.Dir(name) {
			if index.hidden.has(name) && (name == c.target() || sortedHas(index.files, name)) {
				return true
			}
		}
		return false
	})
}

// checkPattern checks the folder before a pattern, such as src/old in src/old/**/*.ts.
func (p *project) checkPattern(t *document, ref references.Reference) *facts.MissingPath {
	end := strings.LastIndexByte(ref.Path[:strings.IndexAny(ref.Path, "*<{$")], '/') + 1
	if end == 0 || ref.Form == references.FormTree || !strings.HasPrefix(t.Text[ref.Start:ref.End], ref.Path[:end]) {
		return nil
	}
	ref.Path, ref.End = ref.Path[:end], ref.Start+end
	fact, _, _ := p.checkPath(t, ref)
	return provenOnly(fact)
}

func provenOnly(fact *facts.MissingPath) *facts.MissingPath {
	if fact == nil || fact.Existed != facts.WhenWritten {
		return nil
	}
	return fact
}

// formerCandidates finds the folders in which the project once had a path. A skill is
// often written for any project, so only its own folder is searched.
func (p *project) formerCandidates(t *document, ref references.Reference, ending string) []candidate {
	if ending == "" || strings.Contains(ref.Path, "../") || absolutePath().MatchString(ref.Path) ||
		ref.Form == references.FormTree && !strings.Contains(ending, "/") { // The top of a tree is the repository's name.
		return nil
	}
	rest := strings.TrimSuffix(ref.Path, "/")
	if ref.Form == references.FormTree {
		rest = ending
	}
	var own, others []candidate
	for _, name := range p.former().endingIn(ending) {
		base := strings.TrimSuffix(name, ending)
		switch c := (candidate{"", path.Clean(base), rest}); {
		case isRetired(base), strings.HasSuffix("/"+base, "/github.com/"): // owner/name is a library, whatever the project kept of it
		case isUnder(t.ownFolder(), name):
			own = append(own, c)
		case t.Kind != facts.KindSkill:
			others = append(others, c)
		}
	}
	return append(own, others...)
}

// checkAnyFormer is checkFormer for the candidates and for any folder that had a path of that ending.
func (p *project) checkAnyFormer(t *document, ref references.Reference, candidates []candidate, ending string) *facts.MissingPath {
	elsewhere := p.formerCandidates(t, ref, ending)
	fact := p.checkFormer(t, ref, slices.Concat(candidates, elsewhere))
	isIt := func(c candidate) bool { return c.target() == fact.Target }
	if fact != nil && !slices.ContainsFunc(candidates, isIt) {
		at := elsewhere[slices.IndexFunc(elsewhere, isIt)]
		fact.Lookalike = p.isLookalike(t, at, len(elsewhere)) || p.isUnderOtherTop(ref, at)
	}
	return fact
}

// checkFormer describes a path that git has held at one of the candidates, or gives nil.
func (p *project) checkFormer(t *document, ref references.Reference, candidates []candidate) *facts.MissingPath {
	candidates = slices.DeleteFunc(slices.Clone(candidates), func(c candidate) bool { return !p.former().has(c.target()) })
	if len(candidates) == 0 {
		return nil
	}
	// A candidate that only a merged-in history had has no removal to show.
	best, existed := candidates[max(0, slices.IndexFunc(candidates, func(c candidate) bool { return p.history.removals[c.target()] != nil }))], facts.Once
	when, evidence := p.dated(t, ref.Start)
	then := slices.DeleteFunc(candidates, func(c candidate) bool { return p.history.at(when, c.target()) == "" })
	if len(then) > 0 {
		best, existed = then[0], evidence
	} else if t.cites {
		existed = facts.WhenSaved
	}
	fact := p.describe(t, ref, best, existed)
	fact.Removal, _ = p.removalOf(fact.Target)
	fact.Folder = p.goneFolder(fact.Target)
	fact.Rename = p.describeRename(t, ref, best, !slices.ContainsFunc(then, func(c candidate) bool { return c.target() != fact.Target }))
	return fact
}

// describeUnknown describes a path that git has not held, at the candidate that fits it best.
func (p *project) describeUnknown(t *document, ref references.Reference, candidates []candidate) (fact *facts.MissingPath, cue string) {
	if lead := candidates[0].lead; t.name != "" && lead != "" && lead != "/" {
		return nil, "" // Other machines have other files.
	}
	isLink := ref.Form == references.FormLink
	// Cursor's links start from the folder that was opened, which may be the one above.
	fixedStart := isLink && !strings.HasSuffix(t.Text[:ref.Start], "mdc:")
	if first, rest, _ := strings.Cut(ref.Path, "/"); !fixedStart && !slices.Contains(sourceFolders, first) &&
		strings.Contains(strings.Trim(rest, "/"), "/") && p.has(path.Clean(rest)) {
		return nil, "" // It starts with the repository's own name.
	}
	best := p.likeliest(candidates)
	switch {
	case p.isOpaque(best.target()):
		return nil, ""
	case ref.Form == references.FormTree:
		cue = cueFuture
	case ref.Placeholder:
		cue = cuePlaceholder
	case isLink:
	case !strings.Contains(ref.Path, "/"):
		cue = cueBare
	case !references.HasExtension(ref.Path) && !strings.HasSuffix(ref.Path, "/") && !p.isFolder(path.Dir(best.target())):
		cue = cueWordlike
	}
	return p.describe(t, ref, best, p.neverOrUnknown()), cue
}

// likeliest picks the candidate whose first folder is there, or else moves one to where its own folder is.
func (p *project) likeliest(candidates []candidate) candidate {
	if i := slices.IndexFunc(candidates, p.isAnchored); i >= 0 {
		return candidates[i]
	}
	for _, c := range candidates {
		folder := path.Dir(path.Clean(c.rest))
		if matches := p.liveMatches(folder); len(matches) > 0 && p.isFolder(matches[0]) {
			c.base = path.Clean(strings.TrimSuffix(matches[0], folder))
			return c
		}
	}
	return candidates[0]
}

// isAnchored says whether the first folder of a path is there.
func (p *project) isAnchored(c candidate) bool {
	first, _, ok := strings.Cut(path.Clean(c.rest), "/")
	return ok && first != ".." && p.isFolder(path.Join(c.base, first))
}

func (p *project) describe(t *document, ref references.Reference, at candidate, existed facts.Existence) *facts.MissingPath {
	target := at.target()
	fact := &facts.MissingPath{
		Mention: t.mention(ref), Past: facts.Past{Existed: existed}, Name: ref.Path, Target: target,
		IsFile: references.HasExtension(target), FolderExists: p.isFolder(path.Dir(target)), Namesake: t.other(p.present().namesake(target)),
		Alias: ref.Alias,
	}
	switch {
	case !p.isAnchored(at):
	case t.Kind == facts.KindSkill && isUnder(t.folder, target):
		fact.Anchor = "skill"
	default:
		fact.Anchor = "project"
	}
	return fact
}
