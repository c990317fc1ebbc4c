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
	"agy-audit/scanner/facts"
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

// current is the saved report as this release would have saved it, whose actions a test may then set.
func current(tb testing.TB) *cleanup.Report {
	tb.Helper()
	r := openSaved(tb).Updated()
	r.Skills = []cleanup.Skill{
		{Name: "triage", Path: "~/skills/triage/SKILL.md", Agents: []string{"antigravity"}, Tokens: 90, Conversations: 41, Since: "2026-03-02", Unreadable: 2, Unused: true},
		{Repository: "shop", Name: "deploy", Path: ".agents/skills/deploy/SKILL.md", Tokens: 35, Uses: 12, LastUse: "2026-06-19"},
	}
	return r
}

// crowded merges the saved report with a later one, which has 18 always-on rules, 8 of them demoted, and 7 keys that were only typed.
func crowded(tb testing.TB) *cleanup.Report {
	tb.Helper()
	later, context := current(tb), cleanup.Context{Repository: "api", Agent: "antigravity", Folder: ".", Tokens: 36_000, LimitTokens: 20_000}
	for i := range 18 {
		file := cleanup.ContextFile{Path: fmt.Sprintf("rule-%02d.md", i), Tokens: 2000, Fate: facts.FateLoaded}
		if i >= 10 {
			file.Fate = facts.FateDemoted
		}
		context.Files = append(context.Files, file)
	}
	typed := later.Findings[0]
	later.Date, later.Contexts, later.Findings, later.Secrets, later.Skills = "2026-12-01", []cleanup.Context{context}, nil, nil, nil
	later.Repositories, later.Gaps, later.Notices = []cleanup.Repository{{Name: "api", Path: "~/api", Coverage: &cleanup.Coverage{}}}, nil, nil
	for i := range 7 {
		typed.Story, typed.Fingerprint, typed.Step = fmt.Sprint("typed", i), fmt.Sprint("typed", i), new(10+i)
		later.Findings = append(later.Findings, typed)
		later.Secrets = append(later.Secrets, cleanup.Secret{
			Story: typed.Story, Name: "Slack token", Severity: finding.Error, Trail: []cleanup.Sighting{{Holder: facts.HolderConversation, Place: typed.Place}},
		})
	}
	return cleanup.Merge([]cleanup.Part{{Report: later, File: "later"}, {Report: current(tb), File: "june"}})
}

// markedUp is the saved report with markup in every string that a reader accepts it in.
func markedUp(tb testing.TB) *cleanup.Report {
	tb.Helper()
	saved, _ := json.Marshal(crowded(tb))
	quoted, _ := json.Marshal(injection)
	saved = regexp.MustCompile(`(:"|\[")`).ReplaceAll(saved, append([]byte("${1}"), quoted[1:len(quoted)-1]...))
	var r cleanup.Report
	if err := json.Unmarshal(saved, &r); err != nil {
		tb.Fatal(err)
	}
	r.Date, r.Home.Scopes = "2026-06-22", openSaved(tb).Home.Scopes
	r.Changes = &cleanup.Changes{Since: injection, Fixed: r.Findings, Budgets: []cleanup.BudgetMove{{Repository: injection, Agent: injection, Folder: injection}}}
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
			LastAt: "2026-06-01T00:00:00Z", Removable: i%2 == 0, HowToRemove: "delete it in the agent", Files: []string{"~/chat"},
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

func TestCleanupFormatsFoldNothingAwayUnsaid(t *testing.T) {
	wants := []string{
		"8 secrets to revoke, 1 pushed", "1 file to repair", "1 (1 pushed)", "8 files demoted",
		"no longer true: the home folder (2026-06-22) and shop (2026-06-22).", "shop (as of 2026-06-22): .agents/rules/style.md", "2026-12-01",
		"Unused: 1 skill, ~90 tokens", "no use seen in 41", "2026-03-02, 2", "2026-06-19",
		"agy-audit dismiss f1 --reason rotated --path ~/shop", "agy-audit redact f1", "agy-audit clean", "agy-audit fix ~/shop",
	}
	for i := 10; i < 18; i++ {
		wants = append(wants, fmt.Sprintf("rule-%d.md demoted", i))
	}
	markup := regexp.MustCompile("<[^>]*>|[`\\\\|]")
	for format, folded := range map[string]string{"table": "7 other files that load whole", "markdown": "rule-09.md", "html": "rule-09.md"} {
		all := text.Flatten(markup.ReplaceAllString(renderCleanup(t, Cleanup{Report: crowded(t)}, format), ""))
		for _, want := range append(wants, folded) {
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
	if !strings.Contains(folded, "and 97 more conversations") || strings.Count(full, "\n00000000-0000-4000-8000-") != 400 {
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
	r := current(t)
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
