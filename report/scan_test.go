package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"agy-audit/internal/text"
	"agy-audit/internal/text/texttest"
	"agy-audit/policies/finding"
	"agy-audit/report/internal/view"
	"agy-audit/scanner/facts"
)

// scanOf is a scan of a repository with one file.
func scanOf(findings ...finding.Finding) Scan {
	return Scan{
		Version: "v1.2.3",
		Inventory: &facts.Inventory{
			Scopes:    []facts.Scope{facts.ScopeWorkspace},
			Workspace: &facts.Workspace{Name: "shop", Start: "."},
			Memory:    facts.Memory{Files: []facts.File{{Path: "AGENTS.md", Scope: facts.ScopeWorkspace}}},
		},
		Outcome: finding.Outcome{Active: findings},
		Policies: []finding.Policy{
			{ID: "secret", Family: "privacy", Title: "A key is exposed", Severity: finding.Error, Secret: true, Doc: "# secret\n"},
			{ID: "check", Severity: finding.Note},
		},
	}
}

func faultAt(path string, line int) finding.Finding {
	return finding.Finding{
		Policy: "check", Severity: finding.Error, Place: finding.Place{Path: path, Line: line},
		Message: "It is wrong.", Hint: "Mend it.", Fingerprint: fmt.Sprint(path, line),
	}
}

func manyFaults(n int, severity finding.Severity) []finding.Finding {
	findings := make([]finding.Finding, n)
	for i := range findings {
		findings[i] = faultAt(fmt.Sprintf("rules/%s-%d.md", severity, i), 1)
		findings[i].Severity = severity
	}
	return findings
}

func written(tb testing.TB, s Scan, format string, terminal Terminal) string {
	tb.Helper()
	var out strings.Builder
	if err := s.Write(&out, format, terminal); err != nil {
		tb.Fatal(err)
	}
	return out.String()
}

func mustSay(t *testing.T, output string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text.Flatten(output), phrase) {
			t.Errorf("missing %q in:\n%s", phrase, text.Clip(output, 3000))
		}
	}
}

// hostileScan has hostile text wherever a user's can reach.
func hostileScan(random *rand.Rand) Scan {
	words := func() string { return texttest.Hostile(random) }
	s := scanOf()
	s.ShowHidden = true
	for range 3 {
		f := faultAt(words(), random.IntN(3))
		f.Policy, f.Message, f.Hint = words(), words(), words()
		f.Related = []finding.Related{{Place: finding.Place{Path: words()}, Message: words()}}
		s.Outcome.Active = append(s.Outcome.Active, f)
		s.Policies = append(s.Policies, finding.Policy{ID: f.Policy, Title: words(), Severity: f.Severity})
	}
	s.Outcome.Hidden, s.Outcome.Active = s.Outcome.Active[:1], s.Outcome.Active[1:]
	s.Outcome.Hidden[0].HiddenBy, s.Outcome.Hidden[0].HiddenReason = finding.ByBaseline, words()
	s.Outcome.Notices = []string{words()}
	s.Inventory.Gaps = []facts.Gap{{Path: words(), Reason: words(), Detail: words()}}
	s.Inventory.MissingEvidence = []facts.MissingEvidence{{Message: words()}}
	s.Inventory.Workspace.Name, s.Inventory.Files[0].Scope = words(), facts.ScopeGlobal
	return s
}

func eachHostileScan(check func(Scan)) {
	random := rand.New(rand.NewPCG(3, 4)) //nolint:gosec // Tests must repeat.
	for range 150 {
		check(hostileScan(random))
	}
}

func TestNoFormatLetsTextAct(t *testing.T) {
	eachHostileScan(func(s Scan) {
		for _, format := range append([]string{"line"}, ScanFormats...) {
			var commands int
			for line := range strings.SplitSeq(written(t, s, format, Terminal{Width: minWidth}), "\n") {
				if rest, ok := strings.CutPrefix(line, "::error "); ok && format == "github" {
					line = "error " + rest
					commands++
				}
				if texttest.Acts(line) {
					t.Fatalf("%s has the line %q", format, line)
				}
			}
			if format == "github" && commands != len(s.Outcome.Active) {
				t.Fatalf("%d commands for %d findings", commands, len(s.Outcome.Active))
			}
		}
	})
}

func TestJSONKeepsEveryValue(t *testing.T) {
	eachHostileScan(func(s Scan) {
		var got struct{ Findings []finding.Finding }
		var want []finding.Finding
		plain, err := json.Marshal(s.Outcome.Active)
		err = errors.Join(err, json.Unmarshal(plain, &want), json.Unmarshal([]byte(written(t, s, "json", Terminal{})), &got))
		if err != nil || !reflect.DeepEqual(got.Findings, want) {
			t.Fatalf("got %+v, want %+v: %v", got.Findings, want, err)
		}
	})
}

func TestJSONHasNoNullsAndHidesUnlessAsked(t *testing.T) {
	s := Scan{Inventory: &facts.Inventory{}}
	if out := written(t, s, "json", Terminal{}); strings.Contains(out, "null") || strings.Contains(out, `"hidden"`) {
		t.Errorf("an empty scan gives:\n%s", out)
	}
	s.ShowHidden = true
	mustSay(t, written(t, s, "json", Terminal{}), `"version": 1,`, `"findings": [], "hidden": [], "gaps": []`)
}

// Scripts read these names. The report may gain fields, but never lose or rename one.
func TestJSONKeepsTheFieldsOfVersion1(t *testing.T) {
	place := finding.Place{Path: "a.md", Line: 1, Column: 2, EndColumn: 3, Step: new(0)}
	s := scanOf(finding.Finding{
		Policy: "p", Severity: finding.Error, Place: place, Message: "m", Hint: "h", Fingerprint: "f", Agents: []string{"a"}, Measure: 4, Story: "s",
		Related: []finding.Related{{Place: finding.Place{Path: "b.md"}, Message: "r"}},
		Fix:     &finding.Fix{Description: "d", Line: 1, Column: 2, Old: "o", New: "n", Enables: true},
	})
	s.ShowHidden, s.Outcome.Hidden = true, []finding.Finding{{HiddenBy: finding.ByWaiver, HiddenReason: "why"}}
	s.Inventory.Gaps = []facts.Gap{{Path: "c.pb", Reason: "encrypted", Detail: "d"}}
	s.Inventory.MissingEvidence = []facts.MissingEvidence{{Kind: "no-git", Message: "m"}}
	mustSay(t, written(t, s, "json", Terminal{}), `"version": 1,`, `"tool_version":`, `"date":`, `"scopes":`, `"workspace":`, `"notices":`,
		`"policy": "p", "severity": "error", "path": "a.md", "line": 1, "column": 2, "end_column": 3, "step": 0`,
		`"message": "m", "hint": "h", "fingerprint": "f"`, `"related": [ { "path": "b.md", "message": "r"`, `"agents": [ "a" ]`, `"measure": 4`, `"story": "s"`,
		`"fix": { "description": "d", "line": 1, "column": 2, "old": "o", "new": "n", "enables": true`, `"hidden_by": "waiver", "hidden_reason": "why"`,
		`"gaps": [ { "path": "c.pb", "reason": "encrypted", "detail": "d"`, `"missing_evidence": [ { "kind": "no-git", "message": "m"`,
		`"summary": {`, `"files": 1`, `"conversations": 0`, `"errors": 1`, `"warnings": 0`, `"notes": 0`, `"fixable": 1`,
		`"baselined": 0`, `"waived": 1`, `"dismissed": 0`, `"stale_baseline": 0`, `"gaps": 1`)
}

func TestUnknownFormat(t *testing.T) {
	if err := scanOf().Write(io.Discard, "xml", Terminal{}); err == nil || !strings.Contains(err.Error(), "table, json") {
		t.Errorf("got %v", err)
	}
}

func TestVerdict(t *testing.T) {
	withHistory := func(s *Scan, read int) {
		s.Inventory.Scopes = append(s.Inventory.Scopes, facts.ScopeHistory)
		s.Inventory.HistoryTotals = &facts.HistoryTotals{Read: read}
	}
	for _, c := range []struct {
		change func(*Scan)
		want   string
		tone   view.Tone
	}{
		{func(*Scan) {}, "No findings in 1 file.", view.Good},
		{func(s *Scan) { s.Outcome.Hidden = manyFaults(1, finding.Error) }, "No active findings in 1 file.", view.Good},
		{func(s *Scan) { s.Inventory.Gaps = make([]facts.Gap, 2) }, "No findings in 1 file. 2 files could not be read in full.", view.Caution},
		{func(s *Scan) { s.Inventory.Files = nil }, `No agent files found in "shop", so nothing was checked.`, view.Caution},
		{func(s *Scan) { s.Inventory.Files[0].Kind = facts.KindSettings }, `No agent files found in "shop", so nothing was checked.`, view.Caution},
		{func(s *Scan) { s.Inventory.Only = "a.md" }, `"a.md" was not read, so nothing was checked.`, view.Caution},
		{func(s *Scan) {
			s.Inventory.Only, s.Inventory.Files = "a.md", append(s.Inventory.Files, facts.File{Path: "a.md"})
		}, "No findings in 1 file.", view.Good},
		{func(s *Scan) { s.Inventory.Files = nil; withHistory(s, 2) }, "No findings in 0 files and 2 conversations.", view.Caution},
		{func(s *Scan) { s.Inventory = &facts.Inventory{}; withHistory(s, 0) }, "No conversations found, so nothing was checked.", view.Caution},
		{func(s *Scan) {
			s.Outcome.Active = append(manyFaults(1200, finding.Error), manyFaults(1, finding.Note)...)
		}, "1,200 errors, 1 note in 1 file.", view.Bad},
	} {
		s := scanOf()
		c.change(&s)
		if got := s.view().Verdict(); got != c.tone.Cell(c.want) {
			t.Errorf("got %q in tone %d, want %q in %d", got.Text, got.Tone, c.want, c.tone)
		}
	}
}

func TestEveryFormatSaysWhatWasNotChecked(t *testing.T) {
	s := scanOf()
	s.Inventory.Files = nil
	s.Inventory.Gaps = []facts.Gap{{Path: "a.pb", Reason: "encrypted"}}
	s.Inventory.MissingEvidence = []facts.MissingEvidence{{Message: "The clone is shallow."}}
	for _, format := range ScanFormats {
		out := written(t, s, format, Terminal{})
		mustSay(t, out, "a.pb", "encrypted", "The clone is shallow.")
		if format != "json" {
			mustSay(t, out, "No agent files found")
		}
	}
}

func BenchmarkFormats(b *testing.B) {
	s := scanOf(manyFaults(30_000, finding.Error)...)
	s.Verbose = true
	for _, format := range ScanFormats {
		b.Run(format, func(b *testing.B) {
			for b.Loop() {
				written(b, s, format, Terminal{})
			}
		})
	}
}
