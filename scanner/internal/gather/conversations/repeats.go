package conversations

import (
	"cmp"
	"path/filepath"
	"slices"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/history"
	"agy-audit/scanner/internal/history/instructions"
	"agy-audit/scanner/internal/memory"
)

const (
	// listedPlaces is how many conversations a repeated instruction names.
	listedPlaces = 10
	// mostOtherProjects bounds the projects whose rules are read only to see whether they hold an instruction.
	mostOtherProjects = 40
)

func (s *stage) repeatedInstructions(typed []instructions.Sentence) (repeated []facts.RepeatedInstruction) {
	for _, repeat := range instructions.Repeats(typed, s.catalog, s.rulesOf) {
		instruction := facts.RepeatedInstruction{Text: repeat.Text, Conversations: len(repeat.Sentences), HeldBy: repeat.HeldBy}
		if repeat.Workspace != "" {
			instruction.Workspace = history.ShowWorkspace(s.Plan.Places, repeat.Workspace)
		}
		for _, sentence := range repeat.Sentences[:min(len(repeat.Sentences), listedPlaces)] {
			origin := sentence.Origin
			instruction.Places = append(instruction.Places, facts.InstructionPlace{
				Path: s.Plan.InHome(sentence.File.Path), Line: origin.Line, Step: origin.Step, At: timestamp(origin.At),
			})
		}
		repeated = append(repeated, instruction)
	}
	return repeated
}

// rulesOf returns the rules that this scan has read, and those of the first few other projects among the workspaces.
func (s *stage) rulesOf(workspaces []string) (rules []instructions.Rule) {
	add := func(file facts.File, path string) {
		if memory.Instructs(file.Kind) {
			rules = append(rules, instructions.Rule{Path: path, Text: file.Text})
		}
	}
	for _, doc := range s.Store.Documents() {
		add(doc.File, doc.Path)
	}
	for _, root := range s.otherProjects(workspaces) {
		for _, file := range s.FilesOf(root) {
			add(file, s.Plan.InHome(filepath.Join(root, file.Path)))
		}
	}
	return rules
}

func (s *stage) otherProjects(workspaces []string) (roots []string) {
	seen := map[string]bool{}
	for _, workspace := range workspaces {
		dir, local := history.Local(workspace)
		if !local || seen[dir] || len(roots) == mostOtherProjects {
			continue
		}
		seen[dir] = true
		dir = s.Plan.Source.Resolved(dir)
		root, _ := s.Plan.Source.RepoRoot(dir)
		root = cmp.Or(root, dir)
		_, holdsHome := memory.Below(root, s.Plan.Home) // no project, and vast
		isScanned := root == s.Plan.Root && s.Plan.Covers(facts.ScopeWorkspace)
		if s.Plan.Source.IsFolder(dir) && !holdsHome && !isScanned && !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	return roots
}
