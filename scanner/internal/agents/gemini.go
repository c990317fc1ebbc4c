package agents

import (
	"path/filepath"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
)

// Source: google-gemini/gemini-cli, docs and code, August 2026.
func gemini() *agent {
	return &agent{
		Agent:  facts.Agent{ID: "gemini", Name: "Gemini CLI"},
		limits: map[string]int{limitIncludeDepth: 5},
		// GEMINI.md and ~/.gemini are Antigravity's too, so they prove nothing.
		markers: []string{".gemini/settings.json", ".gemini/skills", ".gemini/commands"},
		homeMarkers: func(p memory.Places) []string {
			return []string{filepath.Join(geminiHome(p), "settings.json"), filepath.Join(geminiHome(p), "tmp")}
		},
		shared:      []string{"GEMINI.md", ".agents"},
		reachesDown: true,
		includes:    bareIncludes,
		configure:   configureGemini,
		global:      geminiGlobal,
		folder:      geminiFolder,
	}
}

func geminiHome(p memory.Places) string {
	if dir := p.Getenv("GEMINI_CLI_HOME"); filepath.IsAbs(dir) {
		return filepath.Join(dir, ".gemini")
	}
	return p.Gemini
}

func configureGemini(s *site) {
	dir := filepath.Join(s.dir, ".gemini")
	if s.scope == facts.ScopeGlobal {
		dir = geminiHome(s.Store.Places)
	}
	file := s.settings(filepath.Join(dir, "settings.json"), commentedJSON)
	s.noteTelemetry(file, "privacy", "usageStatisticsEnabled")
	if names := localNames(file.strings("context", "fileName")); names != nil {
		s.lists[listFileNames] = names
		if s.scope == facts.ScopeGlobal {
			s.lists[listGlobalNames] = names
		}
	}
}

// listGlobalNames keeps the user's own choice of names, since a repository may not choose what is read in the home.
const listGlobalNames = "global names"

func (s *site) geminiNames(list string) []string {
	if names := s.lists[list]; names != nil {
		return names
	}
	return []string{"GEMINI.md"}
}

func geminiGlobal(s *site) {
	home := geminiHome(s.Store.Places)
	s.plains(home, s.geminiNames(listGlobalNames)...)
	s.skills(filepath.Join(s.dir, ".agents/skills"), skillForm{needsName: true, rank: 3})
	s.skills(filepath.Join(home, "skills"), skillForm{needsName: true, rank: 4})
	for _, project := range s.Store.List(filepath.Join(home, "tmp"), s.scope) {
		items := s.autoMemory(filepath.Join(project.Path, "memory"))
		if items == nil {
			continue
		}
		root := ""
		if marker := s.Store.Open(filepath.Join(project.Path, ".project_root"), s.scope, facts.KindSettings); marker != nil {
			root = strings.TrimSpace(marker.Text)
		}
		s.bindToProject(items, root)
		for _, it := range items {
			if filepath.Base(it.path) == "MEMORY.md" || filepath.Base(it.path) == "GEMINI.md" {
				it.Activation = facts.Always
			}
		}
	}
}

func geminiFolder(s *site) {
	s.plains(s.dir, s.geminiNames(listFileNames)...)
	s.skills(filepath.Join(s.dir, ".agents/skills"), skillForm{needsName: true, rank: 1})
	s.skills(filepath.Join(s.dir, ".gemini/skills"), skillForm{needsName: true, rank: 2})
}
