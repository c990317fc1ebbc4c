package staleness

import (
	"path"
	"slices"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/markdown"
)

// MissingPaths returns the paths in the texts that lead nowhere, and for each text how many do lead somewhere.
func (p *Project) MissingPaths(texts []*Text) (missing []facts.MissingPath, counts []facts.PathCount) {
	var targets []string
	for _, t := range texts {
		found := map[string]bool{}
		var goneEntry string
		for _, ref := range t.References {
			if ref.Form == markdown.FormTree && goneEntry != "" && isUnder(goneEntry, ref.Path) {
				folder := &missing[len(missing)-1]
				folder.Entries = append(folder.Entries, t.Mention(ref))
				continue
			}
			if goneEntry = ""; ref.Path == "" {
				continue
			}
			fact, there := p.checkPath(t, ref)
			if there && strings.Contains(strings.Trim(ref.Path, "./"), "/") {
				found[ref.Path] = true
			}
			if fact == nil {
				continue
			}
			missing, targets = append(missing, *fact), append(targets, fact.Target)
			if ref.Form == markdown.FormTree && (fact.Existed == facts.WhenWritten || strings.Contains(strings.Trim(ref.Path, "./"), "/")) {
				goneEntry = strings.TrimSuffix(ref.Path, "/") // It stands for what is drawn under it.
			}
		}
		if len(found) > 0 {
			counts = append(counts, facts.PathCount{Path: t.Path, Found: len(found)})
		}
	}
	ignored := p.ignored(targets)
	return slices.DeleteFunc(missing, func(m facts.MissingPath) bool { return ignored[m.Target] }), counts
}

// checkPath says whether a path is there, and if it is known not to be, what became of it.
func (p *Project) checkPath(t *Text, ref markdown.Reference) (fact *facts.MissingPath, there bool) {
	if t.hasBeside(ref) {
		return nil, true
	}
	places := p.places(t, ref)
	if len(places) == 0 || slices.ContainsFunc(places, func(pl place) bool { return p.has(pl.target()) || p.isOpaque(pl.target()) }) {
		return nil, len(places) > 0
	}
	if ref.Placeholder && strings.ContainsAny(ref.Path, "*<{$") {
		return p.checkPattern(t, ref), false
	}
	ending := tail(ref, places)
	if ending != "" && !markdown.HasExtension(ending) && p.present().hasModule(ending) {
		return nil, true
	}
	if matches := p.liveMatches(ending); len(matches) > 0 {
		return p.checkDisplaced(t, ref, places, matches), true
	}
	if ref.Form == markdown.FormProse && !p.looksMeant(ref, places) || p.isHidden(places, ending) {
		return nil, false
	}
	if fact := p.checkFormer(t, ref, append(places, p.formerPlaces(t, ref, ending)...)); fact != nil {
		return fact, false
	}
	return p.describeUnknown(t, ref, places), false
}

// liveMatches finds a path in any folder, since texts leave out the folder that they speak of.
func (p *Project) liveMatches(ending string) []string {
	if ending == "" {
		return nil
	}
	return slices.DeleteFunc(p.present().endingIn(ending), func(name string) bool {
		return shelf.MatchString(strings.TrimSuffix(name, ending))
	})
}

// looksMeant tells a folder in prose from "and/or", which is not worth a search of the history.
func (p *Project) looksMeant(ref markdown.Reference, places []place) bool {
	first, _, _ := strings.Cut(ref.Path, "/")
	return markdown.HasExtension(ref.Path) || strings.HasSuffix(ref.Path, "/") || strings.Count(ref.Path, "/") > 1 ||
		p.isFolder(path.Join(places[0].base, first)) || slices.Contains(sourceFolders, first)
}

var sourceFolders = strings.Fields("app apps cmd docs internal lib libs packages pkg scripts src tests tools")

// isHidden says whether a path may be in a submodule, or be left off the disk by a sparse checkout.
func (p *Project) isHidden(places []place, ending string) bool {
	index := p.index()
	return ending != "" && index.hidden.endingIn(ending) != nil || slices.ContainsFunc(places, func(pl place) bool {
		for name := pl.target(); name != "."; name = path.Dir(name) {
			if index.hidden.has(name) && (name == pl.target() || sortedHas(index.files, name)) {
				return true
			}
		}
		return false
	})
}

// checkPattern checks the folder before a pattern, such as src/old in src/old/**/*.ts.
func (p *Project) checkPattern(t *Text, ref markdown.Reference) *facts.MissingPath {
	end := strings.LastIndexByte(ref.Path[:strings.IndexAny(ref.Path, "*<{$")], '/') + 1
	if end == 0 || ref.Form == markdown.FormTree || !strings.HasPrefix(t.Text[ref.Start:ref.End], ref.Path[:end]) {
		return nil
	}
	ref.Path, ref.End = ref.Path[:end], ref.Start+end
	fact, _ := p.checkPath(t, ref)
	return provenOnly(fact)
}

// checkDisplaced checks a path that only some other folder has. That excuses no link, and no
// path of a skill or package whose own folder has lost it.
func (p *Project) checkDisplaced(t *Text, ref markdown.Reference, places []place, matches []string) *facts.MissingPath {
	if ref.Form != markdown.FormLink {
		own := t.ownFolder()
		if slices.ContainsFunc(matches, func(name string) bool { return isUnder(own, name) }) {
			return nil
		}
		places = slices.DeleteFunc(places, func(pl place) bool { return !isUnder(own, pl.target()) })
	}
	if p.isHidden(places, "") {
		return nil
	}
	return provenOnly(p.checkFormer(t, ref, places))
}

func provenOnly(fact *facts.MissingPath) *facts.MissingPath {
	if fact == nil || fact.Existed != facts.WhenWritten {
		return nil
	}
	return fact
}

// formerPlaces finds the folders in which the project once had a path. A skill is
// often written for any project, so only its own folder is searched.
func (p *Project) formerPlaces(t *Text, ref markdown.Reference, ending string) []place {
	if ending == "" || strings.Contains(ref.Path, "../") || absolutePath.MatchString(ref.Path) ||
		ref.Form == markdown.FormTree && !strings.Contains(ending, "/") { // The top of a tree is the repository's name.
		return nil
	}
	rest := strings.TrimSuffix(ref.Path, "/")
	if ref.Form == markdown.FormTree {
		rest = ending
	}
	var own, others []place
	for _, name := range p.former().endingIn(ending) {
		base := strings.TrimSuffix(name, ending)
		switch pl := (place{"", path.Clean(base), rest}); {
		case shelf.MatchString(base):
		case isUnder(t.ownFolder(), name):
			own = append(own, pl)
		case t.Kind != facts.KindSkill:
			others = append(others, pl)
		}
	}
	return append(own, others...)
}

// checkFormer describes a path that git has held at one of the places, or gives nil.
func (p *Project) checkFormer(t *Text, ref markdown.Reference, places []place) *facts.MissingPath {
	places = slices.DeleteFunc(slices.Clone(places), func(pl place) bool { return !p.former().has(pl.target()) })
	if len(places) == 0 {
		return nil
	}
	// A place that only a merged-in history had has no removal to show.
	best, existed := places[max(0, slices.IndexFunc(places, func(pl place) bool { return p.history.removals[pl.target()] != nil }))], facts.Once
	when, evidence := p.dated(t, ref.Start)
	then := slices.DeleteFunc(places, func(pl place) bool { return p.objects.at(when, pl.target()) == "" })
	if len(then) > 0 {
		best, existed = then[0], evidence
	} else if t.Cites {
		existed = facts.WhenSaved
	}
	fact := p.describe(t, ref, best, existed)
	fact.Removal, _ = p.removalOf(fact.Target)
	if to, sure := p.renamed(fact.Target); to != "" {
		fact.Rename = &facts.Rename{To: to}
		if sure && !slices.ContainsFunc(then, func(pl place) bool { return pl.target() != fact.Target }) {
			fact.Rename.Replacement = respell(fact.Written, ref, best, to)
		}
	}
	return fact
}

// describeUnknown describes a path that git has not held, at the place that fits it best.
func (p *Project) describeUnknown(t *Text, ref markdown.Reference, places []place) *facts.MissingPath {
	if lead := places[0].lead; ref.Form == markdown.FormTree || t.name != "" && lead != "" && lead != "/" {
		return nil // Trees are drawn as plans, and other machines have other files.
	}
	if ref.Placeholder || ref.Form != markdown.FormLink && !strings.Contains(ref.Path, "/") {
		return nil
	}
	if first, rest, _ := strings.Cut(ref.Path, "/"); ref.Form != markdown.FormLink && !slices.Contains(sourceFolders, first) &&
		strings.Contains(strings.Trim(rest, "/"), "/") && p.has(path.Clean(rest)) {
		return nil // It starts with the repository's own name.
	}
	best := places[max(0, slices.IndexFunc(places, p.isAnchored))]
	folder := path.Dir(path.Clean(best.rest))
	if matches := p.liveMatches(folder); !p.isAnchored(best) && len(matches) > 0 && p.isFolder(matches[0]) {
		best.base = path.Clean(strings.TrimSuffix(matches[0], folder))
	}
	if p.isOpaque(best.target()) {
		return nil
	}
	if ref.Form != markdown.FormLink && !markdown.HasExtension(ref.Path) && !strings.HasSuffix(ref.Path, "/") && !p.isFolder(path.Dir(best.target())) {
		return nil // Nothing shows it to be a path, and not "async/await".
	}
	return p.describe(t, ref, best, p.neverOrUnknown())
}

// isAnchored says whether the first folder of a path is there.
func (p *Project) isAnchored(pl place) bool {
	first, _, ok := strings.Cut(path.Clean(pl.rest), "/")
	return ok && first != ".." && p.isFolder(path.Join(pl.base, first))
}

func (p *Project) describe(t *Text, ref markdown.Reference, at place, existed facts.Existence) *facts.MissingPath {
	target := at.target()
	fact := &facts.MissingPath{
		Mention: t.Mention(ref), Past: facts.Past{Existed: existed}, Name: ref.Path, Target: target,
		IsFile: markdown.HasExtension(target), FolderExists: p.isFolder(path.Dir(target)), Namesake: p.present().namesake(target),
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

// MachinePaths returns the paths of one machine in a text that git tracks.
func (p *Project) MachinePaths(t *Text) (found []facts.MachinePath) {
	for _, ref := range t.References {
		if !isMachinePath(ref) || !p.index().has(t.name) {
			continue
		}
		fact := facts.MachinePath{Mention: t.Mention(ref)}
		if home := homeFolder.FindStringSubmatch(ref.Path); home != nil {
			fact.User = home[1]
		}
		places := p.absolutePlaces(t, ref)
		if i := slices.IndexFunc(places, func(pl place) bool { return p.has(pl.target()) }); i >= 0 {
			fact.Target = places[i].target()
		}
		found = append(found, fact)
	}
	return found
}
