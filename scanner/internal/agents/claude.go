package agents

import (
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"agy-audit/internal/glob"
	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
)

const (
	limitMemoryLines = "memory_lines"
	limitMemoryBytes = "memory_bytes"

	listExcludes     = "excludes"
	listMemoryFolder = "memory folder"
	listMemoryOff    = "memory off"
)

var (
	claudeNames    = []string{"CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"}
	notInSlug      = regexp.MustCompile(`[^a-zA-Z0-9]`)
	claudeManaged  = map[string]string{"linux": "/etc/claude-code", "darwin": "/Library/Application Support/ClaudeCode", "windows": `C:\Program Files\ClaudeCode`}
	claudeSettings = []string{"settings.json", "settings.local.json"}
)

// Source: code.claude.com/docs, memory and skills, August 2026; AGENTS.md support as of November 2026.
func claude() *agent {
	return &agent{
		Agent: facts.Agent{ID: "claude", Name: "Claude Code"},
		limits: map[string]int{
			limitMemoryLines:  200,
			limitMemoryBytes:  25_600, // "25KB", read in the way that raises no false alarm
			limitIncludeDepth: 4,
		},
		markers:     []string{"CLAUDE.md", "CLAUDE.local.md", ".claude"},
		homeMarkers: func(p memory.Places) []string { return []string{claudeHome(p)} },
		shared:      []string{"AGENTS.md"},
		reachesDown: true,
		includes:    bareIncludes,
		configure:   configureClaude,
		global:      claudeGlobal,
		folder:      claudeFolder,
		settle:      settleClaude,
	}
}

func claudeHome(p memory.Places) string { return p.Dir("CLAUDE_CONFIG_DIR", ".claude") }

func configureClaude(s *site) {
	dir := filepath.Join(s.dir, ".claude")
	if s.scope == facts.ScopeGlobal {
		dir = claudeHome(s.Store.Places)
	}
	for _, name := range claudeSettings {
		file := s.settings(filepath.Join(dir, name), strictJSON)
		s.lists[listExcludes] = append(s.lists[listExcludes], file.strings("claudeMdExcludes")...)
		if s.scope == facts.ScopeGlobal {
			s.lists[listMemoryFolder] = append(s.lists[listMemoryFolder], file.strings("autoMemoryDirectory")...)
			if file.get("autoMemoryEnabled") == false || s.Store.Getenv("CLAUDE_CODE_DISABLE_AUTO_MEMORY") == "1" {
				s.lists[listMemoryOff] = []string{name}
			}
		}
	}
}

func claudeGlobal(s *site) {
	home := claudeHome(s.Store.Places)
	if s.Store.Machine {
		s.plains(claudeManaged[runtime.GOOS], "CLAUDE.md")
	}
	s.plains(home, "CLAUDE.md")
	s.claudeParts(home, 1)
	// Unlike the other agents it goes on past the repository's root.
	if above, inHome := memory.Below(s.Store.Home, filepath.Dir(s.Store.Root)); inHome && s.Tree != nil {
		for _, folder := range chain(above) {
			for _, it := range s.plains(filepath.Join(s.Store.Home, folder), "CLAUDE.md", "CLAUDE.local.md") {
				it.doc.PerProject, it.why = folder != ".", aboveTheRepository
			}
		}
	}
	projects := s.Store.List(filepath.Join(home, "projects"), s.scope)
	for _, project := range projects {
		if dir := filepath.Join(project.Path, "memory"); exists(dir) {
			s.bindToProject(s.claudeMemory(dir), s.projectWithSlug(project.Name))
		}
	}
	for _, dir := range s.lists[listMemoryFolder] {
		s.claudeMemory(memory.Join(s.Store.Home, strings.TrimPrefix(dir, "~/")))
	}
}

const aboveTheRepository = "from a folder above the repository"

func claudeFolder(s *site) {
	s.plains(s.dir, append(claudeNames, "AGENTS.md")...)
	s.claudeParts(filepath.Join(s.dir, ".claude"), 2)
}

func (s *site) claudeParts(dir string, skillRank int) {
	s.pathRules(filepath.Join(dir, "rules"))
	s.skills(filepath.Join(dir, "skills"), skillForm{forgiving: true, rank: skillRank})
	for _, file := range s.files(filepath.Join(dir, "commands"), ".md") {
		s.command(file.Path)
	}
	for _, name := range []string{"agent-memory", "agent-memory-local"} {
		for _, it := range s.autoMemory(filepath.Join(dir, name)) {
			it.why = "for a subagent"
		}
	}
}

// pathRules adds rules that are always on unless a "paths" key limits them.
func (s *site) pathRules(dir string) {
	for _, file := range s.files(dir, ".md") {
		it := s.addReadable(file.Path, facts.KindRule, facts.Always)
		switch {
		case it == nil:
			continue
		case !it.readsHeader():
			it.Activation = facts.MayLoad
		case s.addGlobs(it, topOnly, "paths"):
			it.Activation = facts.OnGlob
		}
		it.Expects.List = true
		s.expand(it, it.doc.BodyStart)
	}
}

func (s *site) claudeMemory(dir string) []*item {
	items := s.autoMemory(dir)
	for _, it := range items {
		switch {
		case s.lists[listMemoryOff] != nil:
			it.block("disabled", "auto memory is switched off", "")
		case it.path == filepath.Join(dir, "MEMORY.md"):
			it.Activation = facts.Always
			it.cutLines(s.limit(limitMemoryLines, s.scope))
			it.cutBytes(s.limit(limitMemoryBytes, s.scope))
		}
	}
	return items
}

// projectWithSlug finds the project that a folder under projects/ stands for. The name cannot be read backwards.
func (s *site) projectWithSlug(slug string) string {
	hasSlug := func(dir string) bool { return notInSlug.ReplaceAllString(dir, "-") == slug }
	if hasSlug(s.Store.Root) {
		return s.Store.Root
	}
	for _, dir := range s.Projects() {
		if root, _ := memory.RepoRoot(dir); root != "" && hasSlug(root) {
			return root
		} else if hasSlug(dir) {
			return dir
		}
	}
	return ""
}

func settleClaude(l *loader, items []*item) {
	own := slices.IndexFunc(items, func(it *item) bool {
		isOwnName := slices.Contains(claudeNames, filepath.Base(it.path))
		return it.Kind == facts.KindInstructions && isOwnName && (it.folder != "" || it.why == aboveTheRepository)
	})
	for _, it := range items {
		isInstruction := it.Kind == facts.KindInstructions || it.Kind == facts.KindRule
		switch {
		case isInstruction && glob.MatchAny(l.lists[listExcludes], filepath.ToSlash(it.path)):
			it.block("excluded", "claudeMdExcludes names it", "")
		case own >= 0 && it.Kind == facts.KindInstructions && filepath.Base(it.path) == "AGENTS.md":
			it.block("overridden", items[own].doc.Path+" takes its place", items[own].doc.Path)
		}
	}
}
