package wording

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/scope"
)

// Projects are the person's projects, which are looked up when they are first needed.
type Projects struct {
	places memory.Places
	get    func() *scope.Projects
}

// NewProjects takes the scanned folder and those that known returns, which conversations name.
func NewProjects(plan memory.Plan, known func() []string) *Projects {
	return &Projects{plan.Places, sync.OnceValue(func() *scope.Projects {
		var folders []string
		if plan.Covers(facts.ScopeGlobal) { // a scan of the workspace alone learns nothing of the home
			folders = known()
		}
		if plan.InGit || plan.Only == "" && plan.Covers(facts.ScopeWorkspace) {
			folders = slices.Concat([]string{plan.Start}, folders)
		}
		return scope.NewProjects(folders, plan.Places)
	})}
}

// cluesOf looks for one project's business in a file that reaches every project.
func (p *Projects) cluesOf(doc *memory.Document) facts.Prose {
	if doc.Scope != facts.ScopeGlobal || doc.PerProject || doc.Project != "" {
		return facts.Prose{}
	}
	type key struct{ isProcedure bool }
	k := key{doc.Kind == facts.KindSkill || doc.Kind == facts.KindWorkflow || doc.Kind == facts.KindSubagent || doc.Kind == facts.KindPrompt}
	subject := memory.Derive(doc, k, func() *scope.Subject { return scope.NewSubject(textOf(doc), k.isProcedure) })
	folders := []string{filepath.Dir(doc.Disk)}
	if name, ok := strings.CutPrefix(doc.Path, "~/"); ok { // the link by which the agent finds it
		folders = slices.Insert(folders, 0, filepath.Dir(filepath.Join(p.places.Home, name)))
	}
	return p.describe(subject.Clues(folders, p.get()), doc.Path, "", doc.Line)
}

// describe sorts the clues of the file at path into those that stand and those in doubt.
func (p *Projects) describe(clues []scope.Clue, path, target string, lineAt func(offset int) int) (found facts.Prose) {
	for _, clue := range clues {
		fact := facts.ProjectClue{
			Passage: facts.Passage{Path: path, Line: lineAt(clue.Offset), Excerpt: clue.Words}, Kind: clue.Kind, Section: clue.Section, Target: target,
		}
		if clue.SectionOffset >= 0 {
			fact.SectionLine = lineAt(clue.SectionOffset)
		}
		if clue.Project != "" {
			fact.Project = p.places.ProjectName(clue.Project)
		}
		if len(clue.Cues) == 0 {
			found.ProjectClues = append(found.ProjectClues, fact)
		} else {
			found.DoubtedClues = append(found.DoubtedClues, facts.DoubtedClue{ProjectClue: fact, Cues: slices.Clone(clue.Cues)})
		}
	}
	return found
}
