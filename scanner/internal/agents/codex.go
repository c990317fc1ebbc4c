package agents

import (
	"path/filepath"
	"slices"
	"strings"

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
}

func init() { register(codexAgent, codex) }

// limitProjectBytes is shared by all the project's files, from the root down.
const limitProjectBytes = "project_bytes"

var (
	codexNames  = []string{"AGENTS.override.md", "AGENTS.md"}
	codexSkills = skillForm{depth: anyDepth, needs: needsUnknown}
	codexShapes = shapes{
		"project_doc_max_bytes": aSize, "project_doc_fallback_filenames": someText,
		"project_root_markers": someText, "features.memories": aSwitch,
	}
)

// codexSettings is what the user's config.toml says.
type codexSettings struct {
	// memories is nil when the file does not say. A profile or a flag may still turn them on.
	memories *bool
}

// Source: openai/codex, codex-rs/core/src/agents_md.rs, and developers.openai.com/codex, December 2026.
func codex() *agent {
	c := &codexSettings{}
	return &agent{
		limits:    map[string]int{limitProjectBytes: 32 << 10},
		markers:   []string{".codex", "AGENTS.override.md"},
		home:      func(p memory.Places) string { return p.Dir("CODEX_HOME", ".codex") },
		shared:    []string{"AGENTS.md", ".agents"},
		configure: c.read,
		global:    c.global,
		folder:    codexFolder,
		settle:    settleCodex,
	}
}

func (c *codexSettings) read(s *site) {
	file := s.checkedSettings(filepath.Join(s.ownFolder(".codex"), "config.toml"), parseTOML, codexShapes)
	if limit, isSet := file.get("project_doc_max_bytes").(int64); isSet {
		s.configured[limitProjectBytes] = int(min(limit, mostBytes))
	}
	file.names(&s.fileNames, "project_doc_fallback_filenames")
	if s.scope != facts.ScopeGlobal {
		return // a project's own file is found through these markers, so it cannot set them
	}
	file.names(&s.rootMarkers, "project_root_markers")
	if on, isSet := file.get("features", "memories").(bool); isSet {
		c.memories = &on
	}
}

func (c *codexSettings) global(s *site) {
	home := s.home()
	firstWins(slices.DeleteFunc(s.plains(home, codexNames...), func(it *item) bool { return strings.TrimSpace(it.text) == "" }))
	s.skills(filepath.Join(s.dir, ".agents/skills"), codexSkills)
	s.skills(filepath.Join(home, "skills"), codexSkills)
	if s.Store.Machine {
		s.skills("/etc/codex/skills", codexSkills)
	}
	for _, it := range s.autoMemory(filepath.Join(home, "memories")) {
		// Only the summary enters every session. The rest is filed by project, and rightly speaks of one.
		isSummary := it.path == filepath.Join(home, "memories", "memory_summary.md")
		it.doc.PerProject = !isSummary
		switch {
		case c.memories == nil:
			it.Activation, it.why = facts.MayLoad, "if memories are on"
		case !*c.memories:
			it.block("disabled", "memories are switched off", "")
		case isSummary:
			it.Activation = facts.Always
		}
	}
}

func codexFolder(s *site) {
	firstWins(s.plains(s.dir, slices.Concat(codexNames, s.fileNames)...))
	s.skills(filepath.Join(s.dir, ".agents/skills"), codexSkills)
	mayLoad(s.skills(filepath.Join(s.dir, ".codex/skills"), codexSkills), "its folder is not documented")
}

// settleCodex spends the shared limit root first, so that the deepest file is the one that is cut.
func settleCodex(l *loader, items []*item) {
	limit := l.limit(limitProjectBytes, facts.ScopeWorkspace)
	left := limit
	for _, it := range items {
		switch {
		case it.folder == "" || it.Activation != facts.Always:
		case limit == 0:
			it.block("disabled", "project_doc_max_bytes is 0", "")
		default:
			it.cutAt(min(left, len(it.text)), facts.Cut{Size: len(it.text), Limit: limit, Unit: "bytes", Shared: left < limit})
			left = max(0, left-len(it.text))
		}
	}
}
