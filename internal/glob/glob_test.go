package glob

import "testing"

func TestMatch(t *testing.T) {
	for _, test := range []struct {
		pattern, name string
		want          bool
	}{
		{"fixtures/**", "fixtures/a/AGENTS.md", true},
		{"./fixtures/", "fixtures/a/AGENTS.md", true},
		{"**/drafts", "web/drafts/a.md", true},
		{"app/[id]/AGENTS.md", "app/[id]/AGENTS.md", true},
		{"~/.gemini/*.md", "~/.gemini/GEMINI.md", true},
		{"fixtures", "fixtures-old/AGENTS.md", false},
		{"*.md", "docs/AGENTS.md", false},
	} {
		if got := Match(test.pattern, test.name); got != test.want {
			t.Errorf("Match(%q, %q) = %t", test.pattern, test.name, got)
		}
	}
}
