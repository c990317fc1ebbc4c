package triage

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"agy-audit/policies/finding"
)

var testPolicies = []finding.Policy{{ID: "size"}, {ID: "key", Secret: true}, {ID: "typo"}}

func randomFindings(random *rand.Rand) []finding.Finding {
	findings := make([]finding.Finding, random.IntN(20))
	for i := range findings {
		findings[i] = finding.Finding{
			Policy: testPolicies[random.IntN(3)].ID, Severity: finding.Severities()[random.IntN(3)], Measure: random.IntN(3),
			Place:       finding.Place{Path: []string{"a.md", "docs/b.md", "~/c.md", "/srv/d.md", "C:/e.md", "./~/f.md"}[random.IntN(6)]},
			Fingerprint: fmt.Sprintf("%016x", i),
		}
	}
	return findings
}

func TestABaselineHidesAllButSecretsAndTheOutside(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // Tests must repeat.
	for range 200 {
		findings := randomFindings(random)
		triage := Triage{Policies: testPolicies, Coverage: Coverage{Repo: true, Policies: map[string]bool{"size": true, "typo": true}}}
		recorded, _ := triage.Record(triage.Apply(findings))
		saved, _ := json.Marshal(recorded)
		var err error
		if triage.Baseline, err = ParseBaseline(string(saved)); err != nil {
			t.Fatal(err)
		}
		outcome := triage.Apply(findings)
		want := slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool { return f.Policy != "key" && strings.ContainsAny(f.Path[:1], "ad.") })
		if len(outcome.Active)+len(outcome.Hidden) != len(findings) || fmt.Sprint(outcome.Active) != fmt.Sprint(want) || outcome.StaleBaseline != 0 {
			t.Fatalf("got %+v\nwant active %+v", outcome, want)
		}
		if again, unchecked := triage.Record(outcome); unchecked > 0 || !reflect.DeepEqual(again, triage.Baseline) {
			t.Fatalf("recording again gave %+v, not %+v", again, triage.Baseline)
		}
		if stale := triage.Apply(nil).StaleBaseline; stale != len(outcome.Hidden) {
			t.Fatalf("%d entries are stale once all is fixed, want %d", stale, len(outcome.Hidden))
		}
	}
}

func TestADismissalOutranksAWaiver(t *testing.T) {
	triage := Triage{Waivers: []Waiver{{Policy: "key", Path: "**", Owner: OwnerUser}}}
	outcome := triage.Apply([]finding.Finding{{Policy: "key", Place: finding.Place{Path: "~/a"}, HiddenBy: finding.ByDismissal}})
	if len(outcome.Hidden) != 1 || outcome.Hidden[0].HiddenBy != finding.ByDismissal {
		t.Errorf("got %+v", outcome)
	}
}

var damagedBaselines = map[string]string{
	``:                                  "line 1 is not valid JSON",
	`[]`:                                "a baseline cannot be a JSON array",
	`null`:                              "it is not a baseline",
	`{"version": 1}`:                    "it is not a baseline",
	`{"entries": []}`:                   "it is not a baseline",
	`{"version": 1, "findings": []}`:    `unknown field "findings"`,
	`{"version": 1, "entries": []} {}`:  "not valid JSON",
	`{"version": 1, "entries": [{}]}`:   "entry 1 lacks",
	"{\"version\": 1,\n\"entries\": 3}": "line 2: entries cannot be a JSON number",

	`{"version": 1, "entries": [{"policy": "p", "path": "a", "fingerprint": "0123"}]}`: "entry 1 has a damaged fingerprint",
}

func TestADamagedBaselineIsAnError(t *testing.T) {
	for text, want := range damagedBaselines {
		if _, err := ParseBaseline(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func FuzzParseBaseline(f *testing.F) {
	f.Add(`{"version": 1, "entries": [{"policy": "p", "path": "a", "fingerprint": "0123456789abcdef", "measure": 3}]}`)
	for text := range damagedBaselines {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		baseline, err := ParseBaseline(text)
		if err != nil {
			return
		}
		saved, _ := json.Marshal(baseline)
		if again, err := ParseBaseline(string(saved)); err != nil || !reflect.DeepEqual(again, baseline) {
			t.Errorf("%s came back as %+v, %v", saved, again, err)
		}
	})
}
