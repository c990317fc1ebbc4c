package registry_test

import (
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"

	_ "agy-audit/scanner/internal/agents" // fills the registry
	"agy-audit/scanner/internal/registry"
)

func TestIsMemoryPath(t *testing.T) {
	for file, want := range map[string]bool{
		"AGENTS.md": true, "web/AGENTS.local.md": true, "agents.md": true, "web/.claude/agent-memory/a/MEMORY.md": true,
		"_agent/skills/a/run.sh": true, ".agents/plugins/p/skills/a/run.sh": true, "a\nb/.cursor/rules/c\nd.mdc": true,
		"docs/agents.md": false, "MY-AGENTS.md": false, "AGENTS.md/a": false, ".claude/rules": false, "my_agent/rules/a.md": false,
		".claude/settings.json": false, ".github/workflows/ci.yml": false, ".agents/plugins/p/server.js": false, "": false,
	} {
		if registry.IsMemoryPath(file) != want {
			t.Errorf("%q: want %t", file, want)
		}
	}
}

func TestInAgentHome(t *testing.T) {
	for file, want := range map[string]bool{
		"/srv/kim/.gemini/GEMINI.md": true, "D:/kim/.codex/AGENTS.md": true, "/srv/app/.claude/rules/a.md": false, "/srv/app/AGENTS.md": false,
	} {
		if registry.InAgentHome(file) != want {
			t.Errorf("%q: want %t", file, want)
		}
	}
}

func TestEveryPatternCanMatch(t *testing.T) {
	for _, agent := range registry.Agents() {
		for _, pattern := range agent.Memory {
			first, _, _ := strings.Cut(strings.TrimPrefix(pattern, "/"), "/")
			if !doublestar.ValidatePattern(pattern) || strings.ContainsAny(first, `*?[{\`) {
				t.Errorf("%s: %q is malformed, or starts with a wildcard", agent.ID, pattern)
			}
		}
	}
}
