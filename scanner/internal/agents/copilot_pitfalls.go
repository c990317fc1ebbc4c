package agents

import (
	"path/filepath"
	"strings"

	"agy-audit/scanner/facts"
)

func copilotPitfalls() pitfalls {
	return pitfalls{
		places:     []string{".github/copilot-instructions.md", ".github/instructions/", ".github/skills/"},
		homePlaces: []string{"copilot-instructions.md", "instructions/", "skills/"},
		scopeKey:   "applyTo",
		listing:    listing{characters: 15_000, overhead: 94}, // measured on CLI 1.0.102
		check:      copilotStrays,
	}
}

// copilotStrays adds the files that have one of its names, and lie beside the place where it reads them.
func copilotStrays(s *site) {
	if s.folder != "." {
		return
	}
	const main = "copilot-instructions.md"
	github := filepath.Join(s.dir, ".github")
	if !s.Store.Has(github, main, s.scope) {
		for _, dir := range []string{".", ".vscode", ".copilot", ".github/copilot"} {
			s.misplace(filepath.Join(s.dir, dir, main), facts.KindInstructions, "folder", "it is not in .github", filepath.Join(github, main))
		}
	}
	files := s.Store.List(github, s.scope)
	for _, entry := range files {
		if entry.IsDir && strings.HasPrefix(entry.Name, "copilot") || entry.IsDir && entry.Name == "rules" {
			files = append(files[:len(files):len(files)], s.Store.Walk(entry.Path, s.scope)...)
		}
	}
	for _, file := range files {
		if !file.IsDir && strings.HasSuffix(file.Name, copilotEnding) && !s.holds(file.Path) && !isNear(file.Name, main) {
			s.misplace(file.Path, facts.KindRule, "folder", "it is not in .github/instructions", filepath.Join(github, "instructions", file.Name))
		}
	}
}
