package agents

import (
	"path/filepath"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
)

const (
	limitRuleCharacters   = "rule_characters"
	limitGlobalCharacters = "global_characters"
)

// Source: docs.windsurf.com and docs.devin.ai, memories, August 2026.
func windsurf() *agent {
	return &agent{
		Agent:       facts.Agent{ID: "windsurf", Name: "Windsurf"},
		limits:      map[string]int{limitRuleCharacters: 12_000, limitGlobalCharacters: 6_000},
		markers:     []string{".windsurf", ".devin/rules", ".devin/skills", ".windsurfrules"},
		homeMarkers: func(p memory.Places) []string { return []string{filepath.Join(p.Home, ".codeium/windsurf")} },
		shared:      []string{"AGENTS.md", ".agents"},
		reachesDown: true,
		global:      windsurfGlobal,
		folder:      windsurfFolder,
	}
}

func windsurfGlobal(s *site) {
	for _, it := range s.plains(filepath.Join(s.dir, ".codeium/windsurf/memories"), "global_rules.md") {
		it.cutCharacters(s.limit(limitGlobalCharacters, s.scope))
	}
}

func windsurfFolder(s *site) {
	s.plains(s.dir, "AGENTS.md")
	if s.folder == "." {
		s.plains(s.dir, "agents.md", ".windsurfrules")
	}
	for _, dir := range []string{".devin", ".windsurf"} {
		// Whether it reads subfolders is not documented, so their rules are judged like the others.
		for _, file := range s.files(filepath.Join(s.dir, dir, "rules"), ".md") {
			if !isReadme(file.Name) {
				s.windsurfRule(file.Path)
			}
		}
	}
	for _, dir := range []string{".devin", ".windsurf", ".agents"} {
		s.skills(filepath.Join(s.dir, dir, "skills"), skillForm{})
	}
}

func (s *site) windsurfRule(path string) {
	if it := s.triggered(path); it != nil {
		// What it does with a rule whose frontmatter is wrong is not known.
		if it.Obstacle != nil {
			it.Activation = facts.MayLoad
		}
		it.cutCharacters(s.limit(limitRuleCharacters, s.scope))
	}
}
