package agents

import (
	"path/filepath"
	"slices"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/registry"
)

var copilotAgent = registry.Agent{
	ID: "copilot", Name: "Copilot", Order: 6,
	Rules:     []string{".github/instructions/*" + copilotEnding, "~/.copilot/instructions/*" + copilotEnding},
	Homes:     []string{".copilot"},
	Variables: []string{"COPILOT_HOME", "COPILOT_CUSTOM_INSTRUCTIONS_DIRS"},
	Memory:    []string{".github/copilot-instructions.md", ".github/{instructions,skills}/**/*"},
	Names:     []string{"copilot-instructions.md", "*" + copilotEnding},
	Config:    copilotConfig,
}

func init() { register(copilotAgent, copilot) }

const copilotEnding = ".instructions.md"

var copilotSkills = skillForm{depth: depthUnknown, needs: needsBoth}

// Source: microsoft/vscode-docs, custom instructions, July 2026; GitHub's docs, October 2026.
// Its surfaces differ, and a file that only one of them reads "may load". Includes and nested files are the CLI's.
func copilot() *agent {
	return &agent{
		limits:      map[string]int{limitIncludeDepth: maxIncludeDepth},
		markers:     []string{".github/copilot-instructions.md", ".github/instructions", ".github/skills"},
		home:        func(p memory.Places) string { return p.Dir("COPILOT_HOME", ".copilot") },
		shared:      []string{"AGENTS.md", "CLAUDE.md", ".claude", ".agents"},
		reachesDown: true,
		includes:    bareIncludes,
		// Where a path starts is not documented.
		importsFromRoot: true,
		global:          copilotGlobal,
		folder:          copilotFolder,
	}
}

func copilotGlobal(s *site) {
	home := s.home()
	s.plains(home, "copilot-instructions.md")
	s.copilotRules(filepath.Join(home, "instructions"))
	s.skills(filepath.Join(home, "skills"), copilotSkills)
	first := len(s.items)
	s.pathRules(filepath.Join(s.dir, ".claude/rules"), true)
	mayLoad(s.items[first:], "VS Code only")
	for dir := range strings.SplitSeq(s.Store.Getenv("COPILOT_CUSTOM_INSTRUCTIONS_DIRS"), ",") {
		if dir = strings.TrimSpace(dir); filepath.IsAbs(dir) {
			s.plains(dir, "AGENTS.md")
			s.copilotRules(filepath.Join(dir, ".github/instructions"))
		}
	}
}

func copilotFolder(s *site) {
	s.plains(s.dir, ".github/copilot-instructions.md", "AGENTS.md")
	s.copilotRules(filepath.Join(s.dir, ".github/instructions"))
	s.skills(filepath.Join(s.dir, ".github/skills"), copilotSkills)
	if s.folder != "." {
		return
	}
	s.plains(s.dir, "CLAUDE.md", ".claude/CLAUDE.md")
	if it := s.verbatimFile(filepath.Join(s.dir, "GEMINI.md"), facts.KindInstructions); it != nil {
		it.Activation, it.why = facts.MayLoad, "CLI only"
	}
	s.pathRules(filepath.Join(s.dir, ".claude/rules"), true)
	for _, dir := range []string{".claude", ".agents"} {
		s.skills(filepath.Join(s.dir, dir, "skills"), copilotSkills)
	}
}

func (s *site) copilotRules(dir string) { s.rulesEndingIn(copilotEnding, dir, s.copilotRule) }

func (s *site) copilotRule(path string) {
	it := s.addReadable(path, facts.KindRule, facts.Manual)
	if it == nil {
		return
	}
	it.verbatim = true
	switch {
	case !it.readsHeader():
		it.Activation = facts.MayLoad
	case !s.addGlobs(it, anyFolder, "applyTo"):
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
