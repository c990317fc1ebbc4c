package main

import (
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"agy-audit/scanner"
	"agy-audit/scanner/facts"
)

// A user compares the page's table with the real agent, so it must be what "context" says.
func TestTheMarkerCheckExpectsWhatContextSays(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the page's script is for a POSIX shell")
	}
	page := readProjectFile(t, "docs", "antigravity.md")
	_, script, _ := strings.Cut(page, "```sh\n")
	script, _, _ = strings.Cut(script, "```")
	project := t.TempDir()
	shell := exec.CommandContext(t.Context(), "sh", "-e")
	shell.Dir, shell.Stdin = project, strings.NewReader(strings.Replace(script, `"$(mktemp -d)"`, ".", 1))
	if out, err := shell.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	inventory, err := scanner.Scan(t.Context(), scanner.Options{Path: project, Home: t.TempDir(), Now: time.Now(), LoadingOnly: true})
	if err != nil {
		t.Fatal(err)
	}
	fates := map[string]facts.Fate{}
	for _, entry := range inventory.Contexts[0].Entries {
		fates[entry.Path] = entry.Fate
	}
	rows := regexp.MustCompile("(?m)^\\| `(MARK-\\w+)` \\| `(.+?)` \\| (.+?) \\|").FindAllStringSubmatch(page, -1)
	if len(rows) != strings.Count(script, "MARK-") {
		t.Errorf("the table has %d markers, and the script %d", len(rows), strings.Count(script, "MARK-"))
	}
	for _, row := range rows {
		if want := strings.NewReplacer("not here", string(facts.FateBelow), " ", "-").Replace(row[3]); string(fates[row[2]]) != want {
			t.Errorf("%s is %q, and the page says %q", row[2], fates[row[2]], row[3])
		}
	}
}
