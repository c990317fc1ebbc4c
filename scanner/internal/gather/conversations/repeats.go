package scanner

import (
	"context"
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

// instructingKinds are the files that tell an agent how to behave.
var instructingKinds = []facts.Kind{
	facts.KindInstructions, facts.KindRule, facts.KindInclude, facts.KindAutoMemory, facts.KindSkill, facts.KindWorkflow,
}

func (s *scan) repeatedInstructions(ctx context.Context, typed []instructions.Sentence) (repeated []facts.RepeatedInstruction) {
	rulesOf := func(workspaces []string) []instructions.Rule { return s.rulesOf(ctx, workspaces) }
	for _, repeat := range instructions.Repeats(typed, s.history.catalog, rulesOf) {
		instruction := facts.RepeatedInstruction{Text: repeat.Text, Conversations: len(repeat.Sentences), HeldBy: repeat.HeldBy}
		if repeat.Workspace != "" {
			instruction.Workspace = history.ShowWorkspace(s.places, repeat.Workspace)
		}
		for _, sentence := range repeat.Sentences[:min(len(repeat.Sentences), listedPlaces)] {
			place := sentence.Place
			instruction.Places = append(instruction.Places, facts.InstructionPlace{
				Path: s.places.InHome(sentence.File.Path), Line: place.Line, Step: place.Step, At: timestamp(place.At),
			})
		}
		repeated = append(repeated, instruction)
	}
	return repeated
}

// rulesOf returns the rules that this scan has read, and those of the first few other projects among the workspaces.
func (s *scan) rulesOf(ctx context.Context, workspaces []string) (rules []instructions.Rule) {
	add := func(file facts.File, path string) {
		if slices.Contains(instructingKinds, file.Kind) {
			rules = append(rules, instructions.Rule{Path: path, Text: file.Text})
		}
	}
	for _, doc := range s.store.Documents() {
		add(doc.File, doc.Path)
	}
	for _, root := range s.otherProjects(workspaces) {
		// A project that cannot be scanned only fails to show that it holds an instruction.
		if other, err := Scan(ctx, Options{
			Path: root, Home: s.places.Home, Now: s.options.Now, Scopes: []facts.Scope{facts.ScopeWorkspace}, LoadingOnly: true,
		}); err == nil {
			for _, file := range other.Files {
				add(file, s.places.InHome(filepath.Join(root, file.Path)))
			}
		}
	}
	return rules
}

func (s *scan) otherProjects(workspaces []string) (roots []string) {
	seen := map[string]bool{}
	for _, workspace := range workspaces {
		dir, local := history.Local(workspace)
		if !local || seen[dir] || len(roots) == mostOtherProjects {
			continue
		}
		seen[dir] = true
		root, err := Root(dir)
		_, holdsHome := memory.Below(root, s.places.Home) // no project, and vast
		isScanned := root == s.places.Root && s.covers(facts.ScopeWorkspace)
		if err == nil && !holdsHome && !isScanned && !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	return roots
}
