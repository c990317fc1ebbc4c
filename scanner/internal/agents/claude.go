package agents

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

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
	Hook:        registry.HookFiles{Home: "settings.json", Project: ".claude/settings.json"},
}

func init() { register(claudeAgent, claude) }

const (
	limitMemoryLines = "memory_lines"
	limitMemoryBytes = "memory_bytes"

	aboveTheRepository = "from a folder above the repository"
)

var (
	claudeNames   = []string{"CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", ".claude/AGENTS.md"}
	claudeManaged = map[string]string{"linux": "/etc/claude-code", "darwin": "/Library/Application Support/ClaudeCode", "windows": `C:\Program Files\ClaudeCode`}
	claudeShapes  = shapes{"claudeMdExcludes": someText, "autoMemoryDirectory": someText, "autoMemoryEnabled": aSwitch}
)

// claudeSettings is what Claude Code's settings files say, by the scope of the file.
type claudeSettings struct {
	excludes      map[facts.Scope][]string
	memoryOn      map[facts.Scope]bool
	memoryFolders map[facts.Scope]string
	// overrides are by a skill's name.
	overrides map[string]scoped
	// instructionFiles says which of CLAUDE.md and AGENTS.md it reads.
	instructionFiles string
}

// scoped is a setting's value, and the scope of the file that gives it.
type scoped struct {
	value string
	scope facts.Scope
}

// Source: the agent itself, as recorded in internal/conformance; code.claude.com/docs, August 2026.
func claude() *agent {
	c := &claudeSettings{
		excludes: map[facts.Scope][]string{}, memoryOn: map[facts.Scope]bool{}, memoryFolders: map[facts.Scope]string{}, overrides: map[string]scoped{},
	}
	return &agent{
		limits: map[string]int{
			limitMemoryLines:           200,
			limitMemoryBytes:           25_000, // it counts characters, whatever the name
			limitIncludeDepth:          4,
			limitDescriptionCharacters: 1_536,
		},
		markers:       []string{"CLAUDE.md", "CLAUDE.local.md", ".claude"},
		home:          func(p memory.Places) string { return p.Dir("CLAUDE_CONFIG_DIR", ".claude") },
		shared:        []string{"AGENTS.md"},
		reachesDown:   true,
		includes:      bareIncludes,
		imports:       c.imports(),
		dropsComments: true,
		wasRun:        true,
		configure:     c.read,
		pitfalls:      claudePitfalls(),
		global:        c.global,
		folder:        c.folder,
		settle:        c.settle,
	}
}

// read takes the user's settings, then those of the start folder, then the root's local ones, which win.
func (c *claudeSettings) read(s *site) {
	open := func(dir, name string) settings {
		return s.checkedSettings(filepath.Join(dir, name), registry.JSON, claudeShapes)
	}
	own := s.ownFolder(".claude")
	shared, local := open(own, "settings.json"), open(own, "settings.local.json")
	switch {
	case s.scope == facts.ScopeGlobal:
		c.apply(s, shared)
		c.instructionFiles, _ = shared.get("pluginConfigs", "agents-md@builtin", "options", "instructionFiles").(string)
	case s.folder == ".":
		if s.start == "." {
			c.apply(s, shared)
		}
		c.apply(s, local)
	case s.folder == s.start:
		c.apply(s, shared)
		c.apply(s, local)
		c.apply(s, open(filepath.Join(s.Store.Root, ".claude"), "settings.local.json"))
	}
}

func (c *claudeSettings) apply(s *site, file settings) {
	c.excludes[s.scope] = append(c.excludes[s.scope], file.strings("claudeMdExcludes")...)
	if on, isSet := file.get("autoMemoryEnabled").(bool); isSet {
		c.memoryOn[s.scope] = on
	}
	if dir, _ := file.get("autoMemoryDirectory").(string); filepath.IsAbs(dir) || strings.HasPrefix(dir, "~/") {
		c.memoryFolders[s.scope] = memory.Join(s.Store.Home, strings.TrimPrefix(dir, "~/"))
	}
	overrides, _ := file.get("skillOverrides").(map[string]any)
	for name, value := range overrides {
		written, _ := value.(string)
		c.overrides[name] = scoped{written, s.scope}
	}
}

func (c *claudeSettings) global(s *site) {
	home := s.home()
	if s.Store.Machine {
		s.plains(claudeManaged[runtime.GOOS], "CLAUDE.md")
	}
	s.plains(home, "CLAUDE.md")
	c.parts(s, home, s.Store.Start)
	if s.Tree != nil {
		s.claudeAbove(filepath.Dir(s.Store.Root))
	}
	for _, project := range s.Store.List(filepath.Join(home, "projects"), s.scope) {
		dir := filepath.Join(project.Path, "memory")
		if notes := c.memory(s, dir, s.autoMemory(dir)); notes != nil {
			s.bindToProject(notes, projectWithSlug(s.Store.Source, project.Name, s.Store.Root))
		}
	}
	if dir := c.memoryFolders[facts.ScopeGlobal]; dir != "" {
		c.memory(s, dir, s.autoMemory(dir))
	}
	// A repository may not send us through the home, so of the folder that it names we open the index alone.
	if dir := c.memoryFolders[facts.ScopeWorkspace]; dir != "" && s.exists(filepath.Join(dir, "MEMORY.md")) {
		if index := s.verbatimFile(filepath.Join(dir, "MEMORY.md"), facts.KindAutoMemory); index != nil {
			s.bindToProject(c.memory(s, dir, []*item{index}), s.Store.Root)
		}
	}
}

// claudeAbove adds the files of dir and the folders above it: unlike the other agents, this one
// goes on past the repository's root. We stop below the folder that holds the home, and
// stay in a home that was given explicitly.
func (s *site) claudeAbove(dir string) {
	inHome, holdsHome := memory.IsBelow(s.Store.Home, dir), memory.IsBelow(dir, s.Store.Home)
	if !inHome && (holdsHome || !s.Store.Machine) || dir == filepath.Dir(dir) {
		return
	}
	s.claudeAbove(filepath.Dir(dir))
	first := len(s.items)
	// Such a folder need not let itself be listed, and ~/.claude holds the user's own files.
	for _, name := range claudeNames {
		if path := filepath.Join(dir, name); s.exists(path) && path != filepath.Join(s.Store.Home, ".claude", "CLAUDE.md") {
			s.plain(path)
		}
	}
	if rules := filepath.Join(dir, ".claude", "rules"); dir != s.Store.Home && s.exists(rules) {
		s.claudeRules(rules, dir)
	}
	for _, it := range s.items[first:] {
		it.doc.PerProject, it.why = dir != s.Store.Home, aboveTheRepository
	}
}

func (c *claudeSettings) folder(s *site) {
	s.plains(s.dir, claudeNames...)
	c.parts(s, filepath.Join(s.dir, ".claude"), s.dir)
}

// parts adds what its folder in the home and those in a project have in common. A rule's patterns start at base.
func (c *claudeSettings) parts(s *site, dir, base string) {
	s.claudeRules(filepath.Join(dir, "rules"), base)
	c.skills(s, dir)
	for _, name := range []string{"agent-memory", "agent-memory-local"} {
		for _, it := range s.autoMemory(filepath.Join(dir, name)) {
			it.why = "for a subagent"
		}
	}
}

// memory sorts out a folder of auto memory: an index that is always on, and notes by topic.
func (c *claudeSettings) memory(s *site, dir string, notes []*item) []*item {
	isMoved := func(by facts.Scope) bool { return c.memoryFolders[by] != "" && c.memoryFolders[by] != dir }
	for _, it := range notes {
		if it.path == filepath.Join(dir, "MEMORY.md") {
			// Only what loads counts, and the frontmatter does not.
			it.Activation = facts.Always
			s.expand(it, len(it.doc.Text)-len(strings.TrimLeft(it.doc.Body(), "\n")))
			it.cutLines(s.limit(limitMemoryLines, s.scope))
			it.cutUnits(s.limit(limitMemoryBytes, s.scope))
		}
		const off, moved = "auto memory is switched off", "autoMemoryDirectory names another folder"
		switch {
		case isMoved(facts.ScopeGlobal) && dir != c.memoryFolders[facts.ScopeWorkspace]:
			it.switchOff("disabled", moved, facts.ScopeGlobal)
		case isMoved(facts.ScopeWorkspace):
			it.switchOff("disabled", moved, facts.ScopeWorkspace)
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

// excluder returns the scope of the settings that exclude a file, if any do.
func (c *claudeSettings) excluder(path string) facts.Scope {
	for _, scope := range []facts.Scope{facts.ScopeGlobal, facts.ScopeWorkspace} {
		if slices.ContainsFunc(c.excludes[scope], func(pattern string) bool {
			return pattern == path || glob.IsTractable(pattern) && doublestar.MatchUnvalidated(pattern, filepath.ToSlash(path))
		}) {
			return scope
		}
	}
	return ""
}

func (c *claudeSettings) settle(l *loader, items []*item) {
	var own, shared []*item
	for _, it := range items {
		if it.Kind != facts.KindInstructions && it.Kind != facts.KindRule || filepath.Dir(it.path) == claudeManaged[runtime.GOOS] {
			continue
		}
		isShared := it.Kind == facts.KindInstructions && filepath.Base(it.path) == "AGENTS.md"
		switch by := cmp.Or(c.excluder(it.path), c.excluder(it.doc.Disk)); {
		case by != "":
			it.switchOff("excluded", "claudeMdExcludes names it", by)
		case c.instructionFiles == "managed-only", c.instructionFiles == "claude-md" && isShared:
			it.block("disabled", "instructionFiles is "+c.instructionFiles, "")
		case isShared:
			shared = append(shared, it)
		case it.Kind == facts.KindInstructions && (it.folder != "" || it.why == aboveTheRepository) && !it.isBlank():
			own = append(own, it)
		}
	}
	if len(own) > 0 && c.instructionFiles != "claude-md-and-agents-md" {
		yieldToClaudeNames(l.start, shared, own)
	}
	sendOnce(items)
}

// yieldToClaudeNames sets every AGENTS.md aside. To a session that comes from above, a CLAUDE.md below its start holds for its own folder alone.
func yieldToClaudeNames(start string, shared, own []*item) {
	for _, it := range shared {
		if !slices.ContainsFunc(own, func(o *item) bool { return o.folder == "" || o.folder == it.folder || within(start, o.folder) }) {
			it.keepForVisit()
		}
		it.yieldTo(own[0])
	}
}
