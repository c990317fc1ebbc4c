package agents

import (
	"path/filepath"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/markdown"
)

// ruleFolder adds the files of a folder that is read one level deep, and those that it passes over.
func (s *site) ruleFolder(dir string, kind facts.Kind, add func(path string)) {
	for _, entry := range s.files(dir, proseEndings...) {
		proper := filepath.Join(dir, stem(entry.Name)+".md")
		switch {
		case entry.Path == proper && !isReadme(entry.Name):
			add(entry.Path)
		case isReadme(entry.Name):
			if doc := s.resource(entry.Path); entry.Path == proper && doc != nil && doc.Problem == nil && doc.Frontmatter.State != markdown.Absent {
				add(entry.Path)
			}
		case filepath.Dir(entry.Path) != dir:
			s.misplace(entry.Path, kind, "subfolder", "it is in a subfolder", proper)
		default:
			s.misplace(entry.Path, kind, "file-name", "its name does not end in .md", proper)
		}
	}
}

// rulesEndingIn adds the rules at any depth of a folder, and the Markdown that lacks their ending.
func (s *site) rulesEndingIn(ending, dir string, add func(path string)) {
	for _, file := range s.files(dir, ending, ".md") {
		switch {
		case strings.HasSuffix(file.Name, ending):
			add(file.Path)
		case isReadme(file.Name):
			s.resource(file.Path)
		default:
			s.misplace(file.Path, facts.KindRule, "file-name", "its name does not end in "+ending, filepath.Join(filepath.Dir(file.Path), stem(file.Name)+ending))
		}
	}
}
