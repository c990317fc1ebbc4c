package agents

import (
	"path/filepath"
	"slices"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
)

const copilotEnding = ".instructions.md"

// Source: microsoft/vscode-docs, custom instructions, July 2026; GitHub's docs, October 2026.
// Its surfaces differ. This is what VS Code and the CLI both do, plus the CLI's includes and nested files.
func copilot() *agent {
	return &agent{
		Agent:       facts.Agent{ID: "copilot", Name: "Copilot"},
		limits:      map[string]int{limitIncludeDepth: maxIncludeDepth},
		markers:     []string{".github/copilot-instructions.md", ".github/instructions", ".github/skills"},
		homeMarkers: func(p memory.Places) []string { return []string{copilotHome(p)} },
		shared:      []string{"AGENTS.md", "CLAUDE.md", ".claude", ".agents"},
		reachesDown: true,
		includes:    bareIncludes,
		global:      copilotGlobal,
		folder:      copilotFolder,
	}
}

func copilotHome(p memory.Places) string { return p.Dir("COPILOT_HOME", ".copilot") }

func copilotGlobal(s *site) {
	home := copilotHome(s.Store.Places)
	s.plains(home, "copilot-instructions.md")
	s.copilotRules(filepath.Join(home, "instructions"))
	s.skills(filepath.Join(home, "skills"), skillForm{needsName: true})
	for dir := range strings.SplitSeq(s.Store.Getenv("COPILOT_CUSTOM_INSTRUCTIONS_DIRS"), ",") {
		if filepath.IsAbs(dir) {
			s.plains(dir, "AGENTS.md")
			s.copilotRules(filepath.Join(dir, ".github/instructions"))
		}
	}
}

func copilotFolder(s *site) {
	s.plains(s.dir, ".github/copilot-instructions.md", "AGENTS.md")
	s.copilotRules(filepath.Join(s.dir, ".github/instructions"))
	s.skills(filepath.Join(s.dir, ".github/skills"), skillForm{needsName: true})
	if s.folder != "." {
		return
	}
	s.plains(s.dir, "CLAUDE.md", ".claude/CLAUDE.md")
	s.pathRules(filepath.Join(s.dir, ".claude/rules"))
	for _, dir := range []string{".claude", ".agents"} {
		s.skills(filepath.Join(s.dir, dir, "skills"), skillForm{needsName: true})
	}
}

func (s *site) copilotRules(dir string) {
	for _, file := range s.files(dir, ".md") {
		switch {
		case strings.HasSuffix(file.Name, copilotEnding):
			s.copilotRule(file.Path)
		case isReadme(file.Name):
			s.resource(file.Path)
		default:
			s.misplace(file.Path, facts.KindRule, "file-name", "its name does not end in "+copilotEnding, filepath.Join(filepath.Dir(file.Path), stem(file.Name)+copilotEnding))
		}
	}
}

func (s *site) copilotRule(path string) {
	it := s.addReadable(path, facts.KindRule, facts.Manual)
	if it == nil {
		return
	}
	it.verbatim = true
	switch {
	case !it.readsHeader():
		it.Activation = facts.MayLoad
	case !s.addGlobs(it, anyDepth, "applyTo"):
		if it.field("description") != "" {
			it.Activation = facts.OnDemand
		}
	case slices.ContainsFunc(it.Globs, func(glob facts.Glob) bool { return glob.Pattern == "**" || glob.Pattern == "**/*" }):
		it.Activation, it.Globs, it.forFile = facts.Always, nil, false
	default:
		it.Activation = facts.OnGlob
	}
	s.expand(it, it.doc.BodyStart)
}
