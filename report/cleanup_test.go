package report

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"agy-audit/internal/cleanup"
	"agy-audit/internal/text"
	"agy-audit/policies/finding"
)

const savedReport = "../internal/cleanup/testdata/version-1.json"

// injection would act in a page, in Markdown, in a terminal and in a CI log.
const injection = "</title></script><img class=injected src=injected.png>\"'><svg class=injected>[x](y.md)|\x1b[2J\u202e\n::error::x"

func openSaved(tb testing.TB) *cleanup.Report {
	tb.Helper()
	r, err := cleanup.Open(savedReport)
	if err != nil {
		tb.Fatal(err)
	}
	return r
}

// markedUp is the saved report with markup in every string that a reader accepts it in.
func markedUp(tb testing.TB) *cleanup.Report {
	tb.Helper()
	saved, _ := json.Marshal(openSaved(tb))
	quoted, _ := json.Marshal(injection)
	saved = regexp.MustCompile(`(:"|\[")`).ReplaceAll(saved, append([]byte("${1}"), quoted[1:len(quoted)-1]...))
	var r cleanup.Report
	if err := json.Unmarshal(saved, &r); err != nil {
		tb.Fatal(err)
	}
	r.Date, r.Home.Scopes = "2026-06-22", openSaved(tb).Home.Scopes
	for i := range r.Findings {
		r.Findings[i].Severity = finding.Error
	}
	return &r
}

func withConversations(r *cleanup.Report, n int) *cleanup.Report {
	for i := range n {
		r.Conversations = append(r.Conversations, cleanup.Conversation{
			Agent: "antigravity", ID: fmt.Sprintf("00000000-0000-4000-8000-%012d", i), Title: fmt.Sprintf("Task %d", i),
			Workspace: fmt.Sprintf("~/project-%d", i%4), Steps: new(i), AgeDays: new(i), Bytes: int64(1000 * (i*37%n + 1)),
			LastAt: "2026-06-01T00:00:00Z", Removable: i%2 == 0, HowToRemove: "delete it in the agent",
		})
	}
	return r
}

func renderCleanup(tb testing.TB, c Cleanup, format string) string {
	tb.Helper()
	var out strings.Builder
	if err := c.Write(&out, format, Terminal{}); err != nil {
		tb.Fatal(err)
	}
	return out.String()
}

func TestCleanupFormatsSayTheSameInOneOrder(t *testing.T) {
	inOrder := []string{
		"Rotate exposed keys", "Repair rules that do not load", "~1,500", "205 kB",
		"This path is gone.", "up ~3,500 tokens", "~21,500 of 20,000 tokens (108%)", "demoted", "91-365 days",
		"GitHub token (ghp", "Typed in a chat", "Committed and pushed", "2 more copies",
	}
	anywhere := []string{
		"2 files could not be read.", "encrypted", "blog was not audited: its folder is gone", "did not look for 2 earlier findings",
		"why is the cart empty", "must stay", "delete it in the agent", "The clone is shallow.",
	}
	for _, format := range []string{"table", "markdown", "html"} {
		all := text.Flatten(strings.ReplaceAll(renderCleanup(t, Cleanup{Report: openSaved(t)}, format), `\`, ""))
		rest, found := all, false
		for _, want := range inOrder {
			if _, rest, found = strings.Cut(rest, want); !found {
				t.Fatalf("%s lacks %q, or has it too early", format, want)
			}
		}
		for _, want := range anywhere {
			if !strings.Contains(all, want) {
				t.Errorf("%s lacks %q", format, want)
			}
		}
	}
}

func TestCleanupKeepsScannedTextAsText(t *testing.T) {
	for format, acts := range map[string]string{
		"table":    `\x1b|\x{202e}|(?m)^\s*::`,
		"markdown": `\x1b|\x{202e}|(?m)^\s*::|[^\\]<(img|svg)|[^\\]\[x\]`,
		"html":     `\x{202e}|\x1b|<(img|svg) class=injected`,
	} {
		out := renderCleanup(t, Cleanup{Report: markedUp(t), Verbose: true}, format)
		if at := regexp.MustCompile(acts).FindStringIndex(out); at != nil {
			t.Errorf("%s lets text act: %q", format, out[max(0, at[0]-150):at[1]])
		}
		if !strings.Contains(out, "injected.png") {
			t.Errorf("%s dropped the text", format)
		}
	}
}

func TestCleanupTableFoldsUnlessVerbose(t *testing.T) {
	r := withConversations(openSaved(t), 400)
	folded, full := renderCleanup(t, Cleanup{Report: r}, "table"), renderCleanup(t, Cleanup{Report: r, Verbose: true}, "table")
	if !strings.Contains(folded, "and 97 more conversations") || strings.Count(full, "-0000-4000-8000-") != 400 {
		t.Errorf("folded:\n%s", folded)
	}
	for line := range strings.Lines(folded) {
		if text.Width(strings.TrimSpace(line)) > 80 {
			t.Errorf("too wide: %s", line)
		}
	}
}

func TestCleanupTableKeepsPathsWholeAndHintsWithTheirTasks(t *testing.T) {
	long := "~/" + strings.Repeat("folder/", 12) + "chat.db"
	r := openSaved(t)
	r.Actions = []cleanup.Action{{Kind: cleanup.FreeDisk, Count: 3, First: []cleanup.Task{
		{Place: finding.Place{Path: long}, Message: "One is old.", Hint: "Delete " + long + " by hand.", Bytes: 3},
		{Place: finding.Place{Path: "~/two"}, Message: "Two is old.", Hint: "Press F4.", Bytes: 2},
		{Place: finding.Place{Path: "~/three"}, Message: "Three is old.", Hint: "Press F4.", Bytes: 1},
	}}}
	if out := renderCleanup(t, Cleanup{Report: r}, "table"); strings.Count(out, long) != 1 || strings.Count(out, "Press F4.") != 2 {
		t.Errorf("got:\n%s", out)
	}
}

func TestCleanupMarkdownFitsAJobSummary(t *testing.T) {
	r := withConversations(openSaved(t), 500)
	for i := range r.Conversations {
		r.Conversations[i].Title = strings.Repeat("x", 2500)
	}
	if out := renderCleanup(t, Cleanup{Report: r}, "markdown"); len(out) > 1<<20 || !strings.Contains(out, "The rest does not fit") {
		t.Errorf("it has %d bytes", len(out))
	}
}

// FuzzSavedReport holds that whatever opens can be merged, compared and rendered.
func FuzzSavedReport(f *testing.F) {
	saved, _ := json.Marshal(openSaved(f))
	f.Add(saved)
	for _, number := range []string{"0", "-1", "9223372036854775807"} {
		f.Add(regexp.MustCompile(`(bytes|tokens|days|count|more)":\d+`).ReplaceAll(saved, []byte(`$1":`+number)))
	}
	f.Add([]byte(`{"version":1,"date":"2026-01-01","findings":[],"repositories":[]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		path := filepath.Join(t.TempDir(), "saved.json")
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		r, err := cleanup.Open(path)
		if err != nil {
			return
		}
		render := func(r *cleanup.Report) {
			for _, format := range CleanupFormats {
				renderCleanup(t, Cleanup{Report: r}, format)
			}
		}
		render(r)
		merged := cleanup.Merge([]cleanup.Part{{Report: r, File: "a"}, {Report: openSaved(t), File: "b"}})
		merged.Compare(r)
		render(merged)
	})
}
