package agents

import (
	"path/filepath"
	"slices"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
)

// limitProjectBytes is shared by all the project's files, from the root down.
const limitProjectBytes = "project_bytes"

var codexNames = []string{"AGENTS.override.md", "AGENTS.md"}

// Source: openai/codex, codex-rs/core/src/agents_md.rs, as of December 2026.
func codex() *agent {
	return &agent{
		Agent:       facts.Agent{ID: "codex", Name: "Codex"},
		limits:      map[string]int{limitProjectBytes: 32 << 10},
		markers:     []string{".codex", "AGENTS.override.md"},
		homeMarkers: func(p memory.Places) []string { return []string{codexHome(p)} },
		shared:      []string{"AGENTS.md", ".agents"},
		configure:   configureCodex,
		global:      codexGlobal,
		folder:      codexFolder,
		settle:      settleCodex,
	}
}

func codexHome(p memory.Places) string { return p.Dir("CODEX_HOME", ".codex") }

func configureCodex(s *site) {
	dir := filepath.Join(s.dir, ".codex")
	if s.scope == facts.ScopeGlobal {
		dir = codexHome(s.Store.Places)
	}
	file := s.settings(filepath.Join(dir, "config.toml"), parseTOML)
	if limit, isSet := file.get("project_doc_max_bytes").(int64); isSet && limit >= 0 {
		s.configured[limitProjectBytes] = int(limit)
	}
	if names := file.strings("project_doc_fallback_filenames"); names != nil {
		s.lists[listFileNames] = localNames(names)
	}
}

func codexGlobal(s *site) {
	home := codexHome(s.Store.Places)
	firstWins(slices.DeleteFunc(s.plains(home, codexNames...), func(it *item) bool { return strings.TrimSpace(it.text) == "" }))
	s.skills(filepath.Join(s.dir, ".agents/skills"), skillForm{anyDepth: true})
	s.skills(filepath.Join(home, "skills"), skillForm{anyDepth: true})
	if s.Store.Machine {
		s.skills("/etc/codex/skills", skillForm{anyDepth: true})
	}
	for _, it := range s.autoMemory(filepath.Join(home, "memories")) {
		// Only the summary enters every session; the rest are notes filed by project.
		if filepath.Base(it.path) == "memory_summary.md" {
			it.Activation, it.why = facts.MayLoad, "if memories are on"
		} else {
			s.bindToProject([]*item{it}, "")
		}
	}
}

func codexFolder(s *site) {
	firstWins(s.plains(s.dir, slices.Concat(codexNames, s.lists[listFileNames])...))
	s.skills(filepath.Join(s.dir, ".agents/skills"), skillForm{anyDepth: true})
}

func firstWins(items []*item) {
	for _, it := range items {
		if winner := items[0].doc; it.doc != winner {
			it.block("overridden", winner.Path+" takes its place", winner.Path)
		}
	}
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
