package scanner

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/scope"
)

// findProjectClues looks for one project's business in the files that reach every project.
func (s *scan) findProjectClues(docs []*memory.Document) {
	projects := s.projects()
	for _, doc := range docs {
		if doc.Scope != facts.ScopeGlobal || doc.PerProject || doc.Project != "" || !givesOrders(doc) {
			continue
		}
		subject := scope.Subject{
			Body: doc.Body(), Dirs: s.foldersOf(doc), IsProcedure: doc.Kind == facts.KindSkill || doc.Kind == facts.KindWorkflow,
		}
		lineAt := func(offset int) int { return doc.Line(doc.BodyStart + offset) }
		s.inventory.ProjectClues = append(s.inventory.ProjectClues, s.clues(subject, projects(), doc.Path, lineAt)...)
	}
}

// projects returns the person's projects, which are looked up when they are first needed.
func (s *scan) projects() func() *scope.Projects {
	return sync.OnceValue(func() *scope.Projects {
		var folders []string
		if s.covers(facts.ScopeGlobal) { // a scan of the workspace alone learns nothing of the home
			folders = s.knownProjects()
		}
		if workspace := s.inventory.Workspace; workspace != nil && (s.only == "" || workspace.Git) {
			folders = slices.Concat([]string{s.places.Start}, folders)
		}
		return scope.NewProjects(folders, s.places)
	})
}

// foldersOf returns the folder that holds a global file, and that of the link by which the agent finds it.
func (s *scan) foldersOf(doc *memory.Document) []string {
	folders := []string{filepath.Dir(doc.Disk)}
	if name, ok := strings.CutPrefix(doc.Path, "~/"); ok {
		folders = append(folders, filepath.Dir(filepath.Join(s.places.Home, name)))
	}
	return folders
}

func (s *scan) clues(subject scope.Subject, projects *scope.Projects, path string, lineAt func(offset int) int) []facts.ProjectClue {
	var all []facts.ProjectClue
	for _, clue := range scope.Clues(subject, projects) {
		fact := facts.ProjectClue{
			Passage: facts.Passage{Path: path, Line: lineAt(clue.Offset), Excerpt: clue.Words}, Kind: clue.Kind, Section: clue.Section,
		}
		if clue.SectionOffset >= 0 {
			fact.SectionLine = lineAt(clue.SectionOffset)
		}
		if clue.Project != "" {
			fact.Project = s.projectName(clue.Project)
		}
		all = append(all, fact)
	}
	return all
}

// projectName names a project from "~/", or else by its folder alone, so that
// a report does not depend on where a repository was checked out.
func (s *scan) projectName(dir string) string {
	if isBelow(s.places.Home, dir) {
		return s.places.InHome(dir)
	}
	return filepath.Base(dir)
}
