package agents

import (
	"path/filepath"
	"strconv"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/registry"
)

// Measured on 2.1.358 with its default model: the list may take 1% of the context window, and the built-in skills come first.
const (
	claudeWindowCharacters = 3_000_000
	claudeBuiltInSkills    = 6_500
)

func claudePitfalls() pitfalls {
	return pitfalls{
		places:     []string{"CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", ".claude/rules/", ".claude/skills/", ".claude/commands/"},
		homePlaces: []string{"CLAUDE.md", "rules/", "skills/", "commands/"},
		homeSkills: "skills",
		scopeKey:   "paths",
		listing:    listing{characters: claudeWindowCharacters/100 - claudeBuiltInSkills, overhead: len("- : \n")},
		check: func(s *site) {
			s.claudeListingRoom()
			s.unreachableNotes()
			s.wrongEndings(filepath.Join(s.ownFolder(".claude"), "rules"))
		},
	}
}

// claudeListingRoom applies the settings that make the list of skills longer or shorter.
func (s *site) claudeListingRoom() {
	if s.scope == facts.ScopeWorkspace && !within(s.start, s.folder) {
		return
	}
	for _, name := range []string{"settings.json", "settings.local.json"} {
		file := s.settings(filepath.Join(s.ownFolder(".claude"), name), registry.JSON)
		fraction, _ := file.get("skillListingBudgetFraction").(float64)
		room := int(min(fraction, 1) * claudeWindowCharacters)
		if written, isSet := file.get("env", "SLASH_COMMAND_TOOL_CHAR_BUDGET").(string); isSet {
			room, _ = strconv.Atoi(written)
		}
		if room > 0 {
			s.configured[limitListingCharacters] = max(1, room-claudeBuiltInSkills)
		}
	}
}

// wrongEndings adds the rules of a folder that are passed over for the ending of their name, unless a twin has the right one.
func (s *site) wrongEndings(dir string) {
	for _, file := range s.files(dir, ".mdc", ".markdown", ".md.txt") {
		if proper := stem(file.Path) + ".md"; !s.exists(proper) && !s.holds(file.Path) {
			s.misplace(file.Path, facts.KindRule, "file-name", "its name does not end in .md", proper)
		}
	}
}

// unreachableNotes marks the auto memory that no session leads to.
func (s *site) unreachableNotes() {
	byFolder := map[string][]*item{}
	for _, it := range s.items {
		if dir := filepath.Dir(it.path); it.Kind == facts.KindAutoMemory && it.folder == "" && it.Obstacle == nil {
			byFolder[dir] = append(byFolder[dir], it)
		}
	}
	for dir, notes := range byFolder {
		index := s.Store.Opened(s.Store.Source.Resolved(filepath.Join(dir, "MEMORY.md")))
		if index == nil {
			continue // a subfolder, which the index may name as a whole
		}
		isStranded := index.PerProject && index.Project == "" && len(filepath.Base(filepath.Dir(dir))) <= longestSlug
		named := namedNotes(index.Text, notes)
		for _, it := range notes {
			if isStranded && it.doc == index {
				it.Caveats = append(it.Caveats, facts.Caveat{Cause: "stranded"})
			} else if !isStranded && it.doc != index && !named[it] {
				it.Caveats = append(it.Caveats, facts.Caveat{Cause: "unindexed"})
			}
		}
	}
}

// namedNotes follows the names of notes from an index, and on through the notes that it names.
func namedNotes(index string, notes []*item) map[*item]bool {
	byWord, named := map[string]*item{}, map[*item]bool{}
	pending := []string{index}
	for _, it := range notes {
		name := filepath.Base(it.path)
		byWord[name], byWord[stem(name)], byWord[strings.ReplaceAll(name, " ", "%20")] = it, it, it
		named[it] = strings.ContainsFunc(name, endsPath) && strings.Contains(index, stem(name))
	}
	for ; len(pending) > 0; pending = pending[1:] {
		for word := range strings.FieldsFuncSeq(pending[0], func(r rune) bool { return endsPath(r) || r == '/' || r == '*' }) {
			if it := byWord[strings.TrimRight(word, ".")]; it != nil && !named[it] {
				named[it], pending = true, append(pending, it.doc.Text)
			}
		}
	}
	return named
}
