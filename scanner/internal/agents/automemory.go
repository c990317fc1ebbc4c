package agents

import (
	"path/filepath"

	"agy-audit/scanner/facts"
)

// autoMemory adds the notes that an agent writes for itself and opens when it needs them.
func (s *site) autoMemory(dir string) (added []*item) {
	for _, file := range s.files(dir, ".md", ".patch") {
		if it := s.verbatimFile(file.Path, facts.KindAutoMemory); it != nil {
			added = append(added, it)
		}
	}
	return added
}

// bindToProject marks notes in the home as one project's. project is empty when it is not known.
func (s *site) bindToProject(notes []*item, project string) {
	folder, err := s.Store.Source.EvalSymlinks(project)
	if err != nil || !filepath.IsAbs(folder) {
		folder = ""
	}
	for _, it := range notes {
		it.doc.PerProject, it.doc.Project, it.elsewhere = true, folder, folder != s.Store.Root
	}
}
