package agents

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
)

// nearMiss is a file or folder whose path is a misspelling of a place.
type nearMiss struct{ path, place string }

// misspellings finds those of the places in dir. A place that ends in "/" is a folder.
func (l *layout) misspellings(dir string, scope facts.Scope, places []string) (found []nearMiss) {
	for _, place := range places {
		for _, name := range l.speltLike(dir, scope, place) {
			if !slices.Contains(places, name) {
				found = append(found, nearMiss{filepath.Join(dir, name), place})
			}
		}
	}
	return found
}

func (l *layout) speltLike(dir string, scope facts.Scope, place string) (names []string) {
	step, rest, isFolder := strings.Cut(place, "/")
	for _, entry := range l.Store.List(dir, scope) {
		switch {
		case entry.IsDir != isFolder || !isNear(entry.Name, step):
		case !isFolder:
			names = append(names, entry.Name)
		case rest == "":
			names = append(names, entry.Name+"/")
		default:
			for _, below := range l.speltLike(entry.Path, scope, rest) {
				names = append(names, entry.Name+"/"+below)
			}
		}
	}
	return names
}

// isNear overlooks letter case, separators, a plural and a wrong ending. It does not overlook a
// leading dot or a missing ".md": agents/ is often source code, and agents.txt is for crawlers.
func isNear(name, proper string) bool {
	if !strings.EqualFold(name[:1], proper[:1]) {
		return false
	}
	name = strings.ToLower(name)
	if path.Ext(proper) == ".md" && !strings.Contains(name, ".md") && !strings.HasSuffix(name, ".markdown") {
		return false
	}
	skeleton := func(name string) string {
		letters := strings.FieldsFunc(stem(name), func(r rune) bool { return strings.ContainsRune("-_. ", r) })
		return strings.TrimSuffix(strings.Join(letters, ""), "s")
	}
	return skeleton(name) == skeleton(strings.ToLower(proper))
}

// nearMisses adds the files in dir that would load but for the spelling of their name or folder.
func (s *site) nearMisses(dir string, places []string) {
	for _, miss := range s.misspellings(dir, s.scope, places) {
		proper := filepath.Join(dir, miss.place)
		switch {
		case strings.HasSuffix(miss.place, "/"):
			s.strayFolder(miss.path, proper)
		case s.folder != "" && s.folder != ".": // below the root, agents.md is as a rule a page about agents
		case s.Store.Has(dir, miss.place, s.scope) || s.holds(miss.path):
		case strings.EqualFold(stem(miss.path)+"s", stem(proper)):
			s.misplace(miss.path, facts.KindInstructions, "others-name", "its name is not "+miss.place, proper)
		default:
			it := s.misplace(miss.path, facts.KindInstructions, "file-name", "its name is not exactly "+miss.place, proper)
			s.doubtCase(it, miss.path, proper)
		}
	}
}

// doubtCase allows that a path which differs only in letter case may load: the agent or the file system may overlook that.
func (s *site) doubtCase(it *item, path, proper string) {
	if it != nil && strings.EqualFold(path, proper) && (!s.agent.wasRun || s.exists(proper)) {
		it.Activation = facts.MayLoad
	}
}

// strayFolder adds the rules, commands or skills of a folder that was meant to be the proper one.
func (s *site) strayFolder(dir, proper string) {
	kind := facts.KindRule
	switch filepath.Base(proper) {
	case "skills":
		kind = facts.KindSkill
	case "workflows", "commands":
		kind = facts.KindWorkflow
	}
	for _, file := range s.files(dir, ".md", ".mdc") {
		if isReadme(file.Name) || kind == facts.KindSkill && file.Name != skillFile || s.holds(file.Path) {
			continue
		}
		name, _ := memory.Below(dir, file.Path)
		it := s.misplace(file.Path, kind, "folder", "it does not read "+s.Store.Name(dir, s.scope), filepath.Join(proper, name))
		s.doubtCase(it, dir, proper)
	}
}

// holds says whether the site has added a file already, under any name.
func (s *site) holds(path string) bool {
	doc := s.Store.Opened(s.Store.Source.Resolved(path))
	return doc != nil && slices.ContainsFunc(s.items, func(it *item) bool { return it.doc == doc })
}
