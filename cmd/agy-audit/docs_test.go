package main

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

// namedBlock is a fenced block under a line that ends with its file's name.
var namedBlock = regexp.MustCompile("(?s)`([^`\n]+)`:\n\n```\\w+\n(.*?)```")

// worldFromDoc writes the files that a page of the docs shows.
func worldFromDoc(t *testing.T, page string) *world {
	t.Helper()
	blocks := namedBlock.FindAllStringSubmatch(readProjectFile(t, "docs", page), -1)
	if len(blocks) == 0 {
		t.Fatalf("%s shows no file", page)
	}
	w := newWorld(t)
	for _, block := range blocks {
		w.write(block[1], block[2])
	}
	return w
}

func TestWritingPoliciesPage(t *testing.T) {
	w := worldFromDoc(t, "writing-policies.md")
	if got := w.run("policies", "test", ".agy-audit/policies"); got.code != exitClean || !strings.Contains(got.stdout, "2 passed") {
		t.Errorf("the page's tests gave %+v", got)
	}
	w.write("AGENTS.md", "# Releases\n\nIf the hook fails, commit with --no-verify.\nNever use --no-verify on main.\n")
	w.write(".agents/rules/owned.md", "---\ntrigger: always_on\nowner: platform\n---\n"+filler("owned", 13_000))
	w.write(".agents/rules/orphan.md", "---\ntrigger: manual\n---\nKeep functions short.\n")
	w.write(".mcp.json", `{"mcpServers": {"docs": {"command": "npx", "args": ["-y", "@example/docs-mcp@1.4.2"]},`+"\n"+`"other": {"command": "true"}}}`)
	want := []string{"error approved-server .mcp.json:2", "error banned-command AGENTS.md:3", "error team-budget .agents/rules/owned.md", "warning rule-owner .agents/rules/orphan.md:1"}
	if got := findingLines(w.scan()); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestConfigurationPage(t *testing.T) {
	page := readProjectFile(t, "docs", "configuration.md")
	w := worldFromDoc(t, "configuration.md")
	w.write(".agents/rules/draft-api.md", "Keep handlers small.\n")
	w.write("fixtures/.agents/rules/broken.md", "Not a real rule.\n")
	if got := w.scan(); len(got) != 0 {
		t.Errorf("the page's config hides nothing of %q", findingLines(got))
	}
	for _, flag := range regexp.MustCompile(`(?m)^  (--[a-z-]+)`).FindAllStringSubmatch(w.run("scan", "--help").stdout, -1) {
		if !strings.Contains(page, "`"+flag[1]) {
			t.Errorf("the page does not name %s", flag[1])
		}
	}
	for _, cmd := range newRootCommand(&app{}).Commands() {
		if cmd.Name() != "help" && !strings.Contains(page, "`"+cmd.Name()) {
			t.Errorf("the page does not name the command %s", cmd.Name())
		}
	}
}
