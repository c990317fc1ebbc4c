package agents

import (
	"path/filepath"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/registry"
)

var windsurfAgent = registry.Agent{
	ID: "windsurf", Name: "Windsurf", Order: 7,
	Rules:   []string{".windsurf/rules/*.md", "~/.devin/rules/*.md"},
	Folders: []string{".windsurf", ".devin"},
	Homes:   []string{".codeium", ".devin"},
	Memory:  []string{"/agents.md", "AGENTS.local.md", ".windsurfrules", ".windsurf/{rules,skills,workflows}/**/*", ".devin/{rules,skills}/**/*"},
	Names:   []string{"AGENTS.local.md", ".windsurfrules", "global_rules.md"},
	Config:  windsurfConfig,
}

func init() { register(windsurfAgent, windsurf) }

const (
	limitRuleCharacters   = "rule_characters"
	limitGlobalCharacters = "global_characters"

	devinLocalOnly = "Devin Local only"
)

var windsurfSkills = skillForm{depth: depthUnknown, needs: needsUnknown}

// Source: docs.windsurf.com and docs.devin.ai, memories, August 2026. What its newer agent,
// Devin Local, reads is known only from dyoshikawa/rulesync and sebastienros/jint#3323.
func windsurf() *agent {
	return &agent{
		limits:  map[string]int{limitRuleCharacters: 12_000, limitGlobalCharacters: 6_000, limitFileBytes: 32 << 10},
		markers: []string{".windsurf", ".devin/rules", ".devin/skills", ".windsurfrules"},
		home:    windsurfHome,
		homeMarkers: func(p memory.Places) []string {
			return []string{windsurfHome(p), filepath.Join(p.Home, ".config/devin"), filepath.Join(p.Home, ".devin/rules")}
		},
		shared:      []string{"AGENTS.md", "AGENTS.local.md", ".agents"},
		reachesDown: true,
		pitfalls:    pitfalls{places: []string{".windsurfrules", ".windsurf/rules/", ".windsurf/skills/", ".devin/rules/", ".devin/skills/"}},
		global:      windsurfGlobal,
		folder:      windsurfFolder,
	}
}

func windsurfHome(p memory.Places) string { return filepath.Join(p.Home, ".codeium/windsurf") }

func windsurfGlobal(s *site) {
	memories := filepath.Join(s.home(), "memories")
	for _, file := range s.Store.Walk(memories, s.scope) {
		switch {
		case file.Path == filepath.Join(memories, "global_rules.md"):
			if it := s.plain(file.Path); it != nil {
				it.cutCharacters(s.limit(limitGlobalCharacters, s.scope))
			}
		case hasEnding(file.Name, proseEndings):
			if it := s.verbatimFile(file.Path, facts.KindAutoMemory); it != nil {
				s.bindToProject([]*item{it}, "")
			}
		case hasEnding(file.Name, []string{".pb"}) && !s.Store.Excludes(file.Path, s.scope):
			s.addGap(s.Store.InHome(file.Path), "unknown format", "a memory that Windsurf wrote for itself")
		}
	}
	first := len(s.items)
	s.plains(filepath.Join(s.dir, ".config/devin"), "AGENTS.md")
	s.windsurfRules(filepath.Join(s.dir, ".devin/rules"))
	s.skills(filepath.Join(s.dir, ".config/devin/skills"), windsurfSkills)
	mayLoad(s.items[first:], devinLocalOnly)
}

func windsurfFolder(s *site) {
	names := []string{"AGENTS.md"}
	if s.folder == "." {
		names = append(names, "agents.md", ".windsurfrules")
	}
	for _, it := range s.plains(s.dir, names...) {
		if it.cutBytes(s.limit(limitFileBytes, s.scope)); it.Cut != nil {
			it.Cut.Certain = false
		}
	}
	mayLoad(s.plains(s.dir, "AGENTS.local.md"), devinLocalOnly)
	for _, dir := range []string{".devin", ".windsurf"} {
		s.windsurfRules(filepath.Join(s.dir, dir, "rules"))
	}
	for _, dir := range []string{".devin", ".windsurf", ".agents"} {
		s.skills(filepath.Join(s.dir, dir, "skills"), windsurfSkills)
	}
}

// windsurfRules judges the rules in subfolders like the others: whether they are read is not documented.
func (s *site) windsurfRules(dir string) {
	for _, file := range s.files(dir, ".md") {
		if isReadme(file.Name) {
			s.resource(file.Path)
		} else if it := s.triggered(file.Path); it != nil {
			// What it does with a rule whose frontmatter is wrong is not known.
			if it.Obstacle != nil {
				it.Activation = facts.MayLoad
			}
			it.cutCharacters(s.limit(limitRuleCharacters, s.scope))
		}
	}
}
