package prose

import (
	"testing"

	_ "agy-audit/scanner/internal/agents" // fills the registry
)

func TestAnAgentsNameNarrowsRules(t *testing.T) {
	for title, want := range map[string]int{"Claude": 0, "Windsurf rules": 0, "Antigravity rules": 1, "Gemini Added Memories": 1} {
		if got := conflictsBetween("a.md", "Always use tabs.", "b.md", "# "+title+"\n\nNever use tabs."); len(got) != want {
			t.Errorf("%s: got %d conflicts, want %d", title, len(got), want)
		}
	}
}
