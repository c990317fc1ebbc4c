package staleness

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/references"
)

// checkDisplaced checks a path that only some other folder has. That excuses no link, no script that is run from
// its folder, no entry of a tree that starts at the repository,
// and no path of a skill or package whose own folder has lost it.
func (p *project) checkDisplaced(t *document, ref references.Reference, candidates []candidate, matches []string) *facts.MissingPath {
	if own := t.ownFolder(); ref.Form != references.FormLink {
		if slices.ContainsFunc(matches, func(name string) bool { return isUnder(own, name) }) && !t.runs(ref) && !p.isDrawnFromTop(ref) {
			return p.checkListedUnder(t, ref, matches)
		}
		candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return !isUnder(own, c.target()) })
	}
	if p.isHidden(candidates, "") {
		return nil
	}
	return provenOnly(p.checkFormer(t, ref, candidates))
}

func (p *project) isDrawnFromTop(ref references.Reference) bool {
	return ref.Form == references.FormTree && isUnder(filepath.Base(p.root), ref.Path) && !p.has(filepath.Base(p.root))
}

// runs says whether a path is the program of a command, as in "./build.sh --fast".
func (t *document) runs(ref references.Reference) bool {
	return strings.HasPrefix(ref.Path, "./") && slices.ContainsFunc(t.references, func(other references.Reference) bool {
		return other.Start == ref.Start && other.Command != nil
	})
}

// checkListedUnder checks a bare name against the folder under which a nested list has it.
func (p *project) checkListedUnder(t *document, ref references.Reference, matches []string) *facts.MissingPath {
	if strings.Contains(strings.TrimSuffix(ref.Path, "/"), "/") {
		return nil
	}
	folder := t.folderAbove(ref)
	if folder == "" || slices.ContainsFunc(matches, func(name string) bool { return strings.Contains("/"+name, "/"+folder+"/") }) {
		return nil
	}
	var candidates []candidate
	for _, name := range p.liveMatches(folder) {
		candidates = append(candidates, candidate{"", name, path.Clean(ref.Path)})
	}
	if len(candidates) == 0 || p.isHidden(candidates, "") {
		return nil
	}
	return withoutFix(provenOnly(p.checkFormer(t, ref, candidates))) // The entry has to move to another list.
}

// folderAbove returns the folder that starts the list item in which an entry is nested, or "".
func (t *document) folderAbove(ref references.Reference) string {
	before := t.lineBefore(ref.Start)
	depth := indentOf(before)
	if depth == 0 || !entryStart().MatchString(before) {
		return ""
	}
	end := ref.Start - len(before)
	for end > max(0, ref.Start-lineReach) {
		line := t.lineBefore(end - 1)
		start := end - 1 - len(line)
		if strings.TrimSpace(line) != "" && indentOf(line) < depth {
			i, _ := slices.BinarySearchFunc(t.references, start, func(r references.Reference, at int) int { return r.Start - at })
			if i < len(t.references) && t.references[i].Start < end && strings.HasSuffix(t.references[i].Path, "/") &&
				entryStart().MatchString(t.lineBefore(t.references[i].Start)) {
				return path.Clean(strings.TrimPrefix(t.references[i].Path, "/"))
			}
			break
		}
		end = start
	}
	return ""
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
