package agents

import "agy-audit/scanner/facts"

// autoMemory adds the notes that an agent writes for itself and opens when it needs them.
func (s *site) autoMemory(dir string) (added []*item) {
	for _, file := range s.files(dir, ".md", ".patch") {
		if it := s.addReadable(file.Path, facts.KindAutoMemory, facts.OnDemand); it != nil {
			it.verbatim = true
			s.expand(it, 0)
			added = append(added, it)
		}
	}
	return added
}

// bindToProject marks notes in the home as one project's. project is empty when it is not known.
func (s *site) bindToProject(items []*item, project string) {
	for _, it := range items {
		it.doc.PerProject, it.elsewhere = true, project != s.Store.Root
		if project != "" && exists(project) {
			it.doc.Project = project
		}
	}
}
