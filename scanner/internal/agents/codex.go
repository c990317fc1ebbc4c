package agents

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/registry"
)

var codexAgent = registry.Agent{
	ID: "codex", Name: "Codex", Order: 3,
	Rules:       []string{"AGENTS.md", ".agents/skills/*/SKILL.md", "~/.codex/AGENTS.md", "~/.agents/skills/*/SKILL.md"},
	Folders:     []string{".codex"},
	Homes:       []string{".codex"},
	Variables:   []string{"CODEX_HOME", "CODEX_SQLITE_HOME"},
	SignInFiles: []string{"auth.json"},
	Memory:      []string{"AGENTS.override.md", ".codex/skills/**/*"},
	Names:       codexNames,
	Config:      codexConfig,
	Hook:        registry.HookFiles{Home: "hooks.json", Project: ".codex/hooks.json"},
}

func init() { register(codexAgent, codex) }

// limitProjectBytes is shared by all the project's files, from the root down.
const limitProjectBytes = "project_bytes"

var (
	codexNames  = []string{"AGENTS.override.md", "AGENTS.md"}
	codexShapes = shapes{
		"project_doc_max_bytes": aSize, "project_doc_fallback_filenames": someText,
		"project_root_markers": someText, "features.memories": aSwitch,
	}
)

// codexSettings is what the user's config.toml says.
type codexSettings struct {
	user                    settings
	memories, listsNoSkills bool
	skillSwitches           []any
}

// Source: the agent itself, as recorded in internal/conformance; openai/codex, December 2026.
func codex() *agent {
	c := &codexSettings{}
	return &agent{
		limits:    map[string]int{limitProjectBytes: 32 << 10, limitMemoryBytes: 10_000},
		markers:   []string{".codex", "AGENTS.override.md"},
		home:      func(p memory.Places) string { return p.Dir("CODEX_HOME", ".codex") },
		shared:    []string{"AGENTS.md", ".agents"},
		configure: c.read,
		pitfalls:  pitfalls{places: codexNames, homePlaces: []string{"AGENTS.md", "AGENTS.override.md", "skills/"}},
		global:    c.global,
		folder:    c.folder,
		settle:    c.settle,
		wasRun:    true,
	}
}

func (c *codexSettings) read(s *site) {
	file := s.checkedSettings(filepath.Join(s.ownFolder(".codex"), "config.toml"), registry.TOML, codexShapes)
	if s.scope == facts.ScopeGlobal {
		c.user = file
	} else if c.user.doc != nil && c.trust(s.layout, s.dir) != "trusted" {
		return // where the user's settings are not at hand, as in CI, we take the project for trusted
	}
	if limit, isSet := file.get("project_doc_max_bytes").(int64); isSet {
		s.configured[limitProjectBytes] = int(min(limit, mostBytes))
	}
	file.names(&s.fileNames, "project_doc_fallback_filenames")
	if s.scope != facts.ScopeGlobal {
		return // a project's own file is found through these markers, so it cannot set them
	}
	file.names(&s.rootMarkers, "project_root_markers")
	c.memories = file.get("features", "memories") == true && file.get("memories", "use_memories") != false
	c.listsNoSkills = file.get("skills", "include_instructions") == false
	c.skillSwitches, _ = file.get("skills", "config").([]any)
}

// trust is the user's answer for a folder, or else for its repository. It is empty if they were never asked.
func (c *codexSettings) trust(l *layout, dir string) string {
	projects, _ := c.user.get("projects").(map[string]any)
	levels := map[string]string{}
	for _, path := range slices.Sorted(maps.Keys(projects)) {
		levels[filepath.Clean(path)], _ = c.user.get("projects", path, "trust_level").(string)
	}
	return cmp.Or(levels[dir], levels[l.Store.Root], levels[l.Store.Source.MainWorktree(l.Store.Root)])
}

func (c *codexSettings) global(s *site) {
	home := s.home()
	firstWins(slices.DeleteFunc(s.plains(home, codexNames...), (*item).isBlank))
	c.skills(s, filepath.Join(s.dir, ".agents/skills"))
	c.skills(s, filepath.Join(home, "skills"))
	if s.Store.Machine {
		c.skills(s, "/etc/codex/skills")
	}
	for _, it := range s.autoMemory(filepath.Join(home, "memories")) {
		// Only the summary enters every session. The rest is filed by project, and rightly speaks of one.
		isSummary := it.path == filepath.Join(home, "memories", "memory_summary.md")
		it.doc.PerProject = !isSummary
		if !c.memories {
			it.block("disabled", "memories are switched off", "")
		} else if isSummary {
			it.Activation = facts.Always
			it.cutMiddle(s.limit(limitMemoryBytes, s.scope))
		}
	}
}

func (c *codexSettings) folder(s *site) {
	firstWins(s.plains(s.dir, slices.Concat(codexNames, s.fileNames)...))
	c.skills(s, filepath.Join(s.dir, ".agents/skills"))
	c.skills(s, filepath.Join(s.dir, ".codex/skills"))
}

// settle spends the shared limit root first, so that the deepest file is the one that is cut.
func (c *codexSettings) settle(l *loader, items []*item) {
	limit := l.limit(limitProjectBytes, facts.ScopeWorkspace)
	left, distrusted := limit, c.user.doc != nil && c.trust(l.layout, l.Store.Start) == "untrusted"
	for _, it := range items {
		switch {
		case it.folder == "" || it.Activation != facts.Always:
		case distrusted:
			it.block("disabled", "the project is marked as untrusted", "")
		case limit == 0:
			it.block("disabled", "project_doc_max_bytes is 0", "")
		case !it.isBlank():
			it.cutAt(min(left, len(it.text)), facts.Cut{Size: len(it.text), Limit: limit, Unit: "bytes", Shared: left < limit})
			left = max(0, left-len(it.text))
		}
	}
}
