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
	Hook:      registry.HookFiles{Home: "hooks/agy-audit.json", Project: ".github/hooks/agy-audit.json"},
}

func init() { register(copilotAgent, copilot) }

const copilotEnding = ".instructions.md"

// copilotSettings is what the user's settings.json says.
type copilotSettings struct{ disabled, skillFolders []string }

// Source: Copilot CLI itself, as recorded in internal/conformance. Copilot in an editor reads less, and was not run.
func copilot() *agent {
	c := &copilotSettings{}
	return &agent{
		limits:      map[string]int{limitIncludeDepth: 8},
		markers:     []string{".github/copilot-instructions.md", ".github/instructions", ".github/skills"},
		home:        func(p memory.Places) string { return p.Dir("COPILOT_HOME", ".copilot") },
		shared:      []string{".github", ".claude", ".agents"},
		reachesDown: true,
		includes:    bareIncludes,
		imports:     copilotImports,
		wasRun:      true,
		configure:   c.read,
		pitfalls:    copilotPitfalls(),
		global:      c.global,
		folder:      c.folder,
		settle:      sendEqualTextOnce,
	}
}

// copilotNames are read in any case.
var copilotNames = []string{"AGENTS.md", "CLAUDE.md", "GEMINI.md"}

func (c *copilotSettings) read(s *site) {
	if s.scope == facts.ScopeGlobal {
		file := s.settings(filepath.Join(s.home(), "settings.json"), registry.JSONC)
		c.disabled, c.skillFolders = file.strings("disabledSkills"), file.strings("skillDirectories")
		return
	}
	s.fileNames = slices.Clone(copilotNames)
	for name := range s.holders {
		if slices.ContainsFunc(copilotNames, func(own string) bool { return name != own && strings.EqualFold(name, own) }) {
			s.fileNames = append(s.fileNames, name)
		}
	}
}

func (c *copilotSettings) global(s *site) {
	home := s.home()
	s.inAnyCase(home, "copilot-instructions.md")
	s.copilotRules(filepath.Join(home, "instructions"), copilotEnding)
	c.skills(s, filepath.Join(home, "skills"), copilotUserRank)
	c.skills(s, filepath.Join(s.dir, ".agents/skills"), copilotUserRank+1)
	for _, dir := range c.skillFolders {
		c.skills(s, memory.Join(s.dir, strings.TrimPrefix(dir, "~/")), copilotUserRank+2)
	}
	for dir := range strings.SplitSeq(s.Store.Getenv("COPILOT_CUSTOM_INSTRUCTIONS_DIRS"), ",") {
		if dir = strings.TrimSpace(dir); filepath.IsAbs(dir) {
			s.plains(dir, "AGENTS.md")
			s.copilotRules(filepath.Join(dir, ".github/instructions"), copilotEnding)
		}
	}
}

func (c *copilotSettings) folder(s *site) {
	at := func(name string) string { return filepath.Join(s.dir, name) }
	s.inAnyCase(at(".github"), "copilot-instructions.md")
	for _, name := range copilotNames {
		s.inAnyCase(s.dir, name)
	}
	if it := s.inAnyCase(at(".claude"), "CLAUDE.md"); it != nil && s.folder == "." {
		it.block("excluded", "the CLI does not read it in the root; VS Code does", "")
	} else if it != nil {
		it.reach = notFromOwn
	}
	first := len(s.items)
	s.copilotRules(at(".github/instructions"), copilotEnding)
	s.copilotRules(at(".claude/rules"), ".md")
	for _, it := range s.items[first:] {
		if s.folder != "." {
			it.reach = notFromBelow
		}
	}
	c.skills(s, at(".github/skills"), copilotGitHubRank)
	c.skills(s, at(".agents/skills"), copilotAgentsRank)
	c.skills(s, at(".claude/skills"), copilotClaudeRank)
	c.commands(s, at(".claude/commands"))
}

// inAnyCase adds the instructions of a name, or else of that name in another case. Nothing is inlined in GEMINI.md.
func (s *site) inAnyCase(dir, name string) *item {
	entries := s.Store.List(dir, s.scope)
	i := slices.IndexFunc(entries, func(e memory.Entry) bool { return strings.EqualFold(e.Name, name) })
	switch {
	case i < 0:
		return nil
	case s.Store.Has(dir, name, s.scope):
		return s.instructions(filepath.Join(dir, name), name == "GEMINI.md")
	}
	return s.instructions(entries[i].Path, name == "GEMINI.md")
}

// sendEqualTextOnce sets aside the instructions that are a copy of earlier ones.
func sendEqualTextOnce(_ *loader, items []*item) {
	first := map[string]*item{}
	for _, it := range items {
		if it.Kind != facts.KindInstructions || it.Activation != facts.Always || it.doc.Problem != nil {
			continue
		}
		if original := first[it.text]; original != nil {
			it.block("overridden", "it has the same text as "+original.doc.Path, original.doc.Path)
		} else {
			first[it.text] = it
		}
	}
}
