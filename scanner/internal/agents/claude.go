package agents

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"agy-audit/internal/glob"
	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/registry"
)

var claudeAgent = registry.Agent{
	ID: "claude", Name: "Claude Code", Order: 2,
	Rules:       []string{".claude/rules/*.md", ".claude/skills/*/SKILL.md", "~/.claude/rules/*.md", "~/.claude/skills/*/SKILL.md"},
	Folders:     []string{".claude"},
	Homes:       []string{".claude"},
	Variables:   []string{"CLAUDE_CONFIG_DIR", "CLAUDE_CODE_DISABLE_AUTO_MEMORY"},
	SignInFiles: []string{".credentials.json", ".claude.json"},
	Memory:      []string{"CLAUDE.md", "CLAUDE.local.md", ".claude/{rules,skills,commands,agent-memory,agent-memory-local}/**/*"},
	Names:       []string{"CLAUDE.md", "CLAUDE.local.md"},
	Config:      claudeConfig,
}

func init() { register(claudeAgent, claude) }

const (
	limitMemoryLines = "memory_lines"
	limitMemoryBytes = "memory_bytes"

	aboveTheRepository = "from a folder above the repository"
)

var (
	claudeNames   = []string{"CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"}
	claudeManaged = map[string]string{"linux": "/etc/claude-code", "darwin": "/Library/Application Support/ClaudeCode", "windows": `C:\Program Files\ClaudeCode`}
	claudeShapes  = shapes{"claudeMdExcludes": someText, "autoMemoryDirectory": someText, "autoMemoryEnabled": aSwitch}
)

// claudeSettings is what Claude Code's settings files say, by the scope of the file.
type claudeSettings struct {
	excludes     map[facts.Scope][]string
	memoryOn     map[facts.Scope]bool
	memoryFolder string
}

// Source: code.claude.com/docs, memory and skills, August 2026; AGENTS.md support as of November 2026.
func claude() *agent {
	c := &claudeSettings{excludes: map[facts.Scope][]string{}, memoryOn: map[facts.Scope]bool{}}
	return &agent{
		limits: map[string]int{
			limitMemoryLines:           200,
			limitMemoryBytes:           25_600, // "25KB", read in the way that raises no false alarm
			limitIncludeDepth:          4,
			limitDescriptionCharacters: 1_536,
		},
		markers:       []string{"CLAUDE.md", "CLAUDE.local.md", ".claude"},
		home:          func(p memory.Places) string { return p.Dir("CLAUDE_CONFIG_DIR", ".claude") },
		shared:        []string{"AGENTS.md"},
		reachesDown:   true,
		includes:      bareIncludes,
		dropsComments: true,
		configure:     c.read,
		global:        c.global,
		folder:        claudeFolder,
		settle:        c.settle,
	}
}

func (c *claudeSettings) read(s *site) {
	for _, name := range []string{"settings.json", "settings.local.json"} {
		file := s.checkedSettings(filepath.Join(s.ownFolder(".claude"), name), strictJSON, claudeShapes)
		c.excludes[s.scope] = append(c.excludes[s.scope], file.strings("claudeMdExcludes")...)
		if on, isSet := file.get("autoMemoryEnabled").(bool); isSet {
			c.memoryOn[s.scope] = on
		}
		// A repository may not choose what is read in the home.
		if dir, _ := file.get("autoMemoryDirectory").(string); s.scope == facts.ScopeGlobal && (filepath.IsAbs(dir) || strings.HasPrefix(dir, "~/")) {
			c.memoryFolder = memory.Join(s.Store.Home, strings.TrimPrefix(dir, "~/"))
		}
	}
}

func (c *claudeSettings) global(s *site) {
	home := s.home()
	if s.Store.Machine {
		s.plains(claudeManaged[runtime.GOOS], "CLAUDE.md")
	}
	s.plains(home, "CLAUDE.md")
	s.claudeParts(home, 1)
	if s.Tree != nil {
		s.claudeAbove(filepath.Dir(s.Store.Root))
	}
	for _, project := range s.Store.List(filepath.Join(home, "projects"), s.scope) {
		if notes := c.memory(s, filepath.Join(project.Path, "memory")); notes != nil {
			s.bindToProject(notes, projectWithSlug(s.Store.Source, project.Name, s.Store.Root))
		}
	}
	if c.memoryFolder != "" {
		c.memory(s, c.memoryFolder)
	}
}

// claudeAbove adds the files of dir and the folders above it: unlike the other agents, this one
// goes on past the repository's root. We stop below the folder that holds the home, and
// stay in a home that was given explicitly.
func (s *site) claudeAbove(dir string) {
	_, inHome := memory.Below(s.Store.Home, dir)
	_, holdsHome := memory.Below(dir, s.Store.Home)
	if !inHome && (holdsHome || !s.Store.Machine) || dir == filepath.Dir(dir) {
		return
	}
	s.claudeAbove(filepath.Dir(dir))
	for _, name := range claudeNames {
		// Such a folder need not let itself be listed, and ~/.claude holds the user's own file.
		path := filepath.Join(dir, name)
		if !s.exists(path) || filepath.Dir(path) == filepath.Join(s.Store.Home, ".claude") {
			continue
		}
		if it := s.plain(path); it != nil {
			it.doc.PerProject, it.why = dir != s.Store.Home, aboveTheRepository
		}
	}
}

func claudeFolder(s *site) {
	s.plains(s.dir, slices.Concat(claudeNames, []string{"AGENTS.md"})...)
	s.claudeParts(filepath.Join(s.dir, ".claude"), 2)
}

func (s *site) claudeParts(dir string, skillRank int) {
	s.pathRules(filepath.Join(dir, "rules"), false)
	for _, it := range s.skills(filepath.Join(dir, "skills"), skillForm{needs: needsNothing, rank: skillRank}) {
		it.list(it.field("description")+it.field("when_to_use"), s.limit(limitDescriptionCharacters, s.scope))
	}
	for _, file := range s.files(filepath.Join(dir, "commands"), ".md") {
		if it := s.command(file.Path); it != nil {
			it.Activation = facts.Manual // even when its frontmatter does not parse
		}
	}
	for _, name := range []string{"agent-memory", "agent-memory-local"} {
		for _, it := range s.autoMemory(filepath.Join(dir, name)) {
			it.why = "for a subagent"
		}
	}
}

// memory adds a folder of auto memory: an index that is always on, and notes by topic.
func (c *claudeSettings) memory(s *site, dir string) []*item {
	notes := s.autoMemory(dir)
	for _, it := range notes {
		if it.path == filepath.Join(dir, "MEMORY.md") {
			// Only what loads counts, and the frontmatter does not.
			it.Activation = facts.Always
			s.expand(it, len(it.doc.Text)-len(strings.TrimLeft(it.doc.Body(), "\n")))
			it.cutLines(s.limit(limitMemoryLines, s.scope))
			it.cutBytes(s.limit(limitMemoryBytes, s.scope))
		}
		const off = "auto memory is switched off"
		switch {
		case c.memoryFolder != "" && dir != c.memoryFolder:
			it.switchOff("disabled", "autoMemoryDirectory names another folder", facts.ScopeGlobal)
		case s.Store.Getenv("CLAUDE_CODE_DISABLE_AUTO_MEMORY") == "1", c.memoryIsOff(facts.ScopeGlobal) && !c.memoryOn[facts.ScopeWorkspace]:
			it.switchOff("disabled", off, facts.ScopeGlobal)
		case c.memoryIsOff(facts.ScopeWorkspace):
			it.switchOff("disabled", off, facts.ScopeWorkspace)
		}
	}
	return notes
}

func (c *claudeSettings) memoryIsOff(scope facts.Scope) bool {
	on, isSet := c.memoryOn[scope]
	return isSet && !on
}

func (c *claudeSettings) settle(_ *loader, items []*item) {
	own := slices.IndexFunc(items, func(it *item) bool {
		isOwnName := slices.Contains(claudeNames, filepath.Base(it.path))
		return it.Kind == facts.KindInstructions && isOwnName && (it.folder != "" || it.why == aboveTheRepository)
	})
	for _, it := range items {
		if own >= 0 && it.Kind == facts.KindInstructions && filepath.Base(it.path) == "AGENTS.md" {
			it.yieldTo(items[own])
		}
		canBeExcluded := (it.Kind == facts.KindInstructions || it.Kind == facts.KindRule) && filepath.Dir(it.path) != claudeManaged[runtime.GOOS]
		for _, scope := range []facts.Scope{facts.ScopeGlobal, facts.ScopeWorkspace} {
			if canBeExcluded && glob.MatchAny(c.excludes[scope], filepath.ToSlash(it.path)) {
				it.switchOff("excluded", "claudeMdExcludes names it", scope)
			}
		}
	}
}
