package triage

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"agy-audit/internal/lazy"
	"agy-audit/policies/finding"
)

const baselineVersion = 1

var conflictMarker = lazy.Regexp(`(?m)^<{7} `)

// Baseline is the findings that a repository has accepted for now.
type Baseline struct {
	Version int             `json:"version"`
	Entries []BaselineEntry `json:"entries"`
}

// BaselineEntry is one accepted finding. It has no line or message, so that
// harmless edits change neither what it matches nor the file.
type BaselineEntry struct {
	Policy      string `json:"policy"`
	Path        string `json:"path"`
	Fingerprint string `json:"fingerprint"`
	// Measure is the size up to which the finding stays accepted.
	Measure int `json:"measure,omitempty"`
}

// ParseBaseline reads a baseline file. A damaged one is an error, never an empty baseline.
func ParseBaseline(text string) (Baseline, error) {
	if conflict := conflictMarker().FindStringIndex(text); conflict != nil {
		return Baseline{}, fmt.Errorf("line %d starts a merge conflict", 1+strings.Count(text[:conflict[0]], "\n"))
	}
	var header struct{ Version int }
	if err := json.Unmarshal([]byte(text), &header); err != nil {
		return Baseline{}, describeJSONError(err, text)
	}
	if header.Version > baselineVersion {
		return Baseline{}, fmt.Errorf("it has version %d, and this program reads version %d: upgrade agy-audit", header.Version, baselineVersion)
	}
	var baseline Baseline
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&baseline); err != nil {
		return Baseline{}, describeJSONError(err, text)
	}
	if baseline.Version != baselineVersion || baseline.Entries == nil {
		return Baseline{}, errors.New(`it is not a baseline, which has "version": 1 and a list of "entries"`)
	}
	for i, entry := range baseline.Entries {
		if entry.Policy == "" || entry.Path == "" || entry.Fingerprint == "" {
			return Baseline{}, fmt.Errorf("entry %d lacks its policy, path or fingerprint", i+1)
		}
		if !IsFingerprint(entry.Fingerprint) {
			return Baseline{}, fmt.Errorf("entry %d has a damaged fingerprint", i+1)
		}
	}
	return baseline, nil
}

func describeJSONError(err error, text string) error {
	line := func(offset int64) int { return 1 + strings.Count(text[:min(int(offset), len(text))], "\n") }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d is not valid JSON: %w", line(syntax.Offset), err)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("line %d: %s cannot be a JSON %s", line(wrong.Offset), cmp.Or(wrong.Field, "a baseline"), wrong.Value)
	}
	return fmt.Errorf("it is not a baseline: %s", strings.TrimPrefix(err.Error(), "json: "))
}

// Record returns the baseline that accepts a scan's findings. It leaves out
// secrets, and what a waiver hides, so that the waiver's expiry still counts. It
// keeps the present entries for whatever the scan did not look at, and counts them.
func (t Triage) Record(outcome finding.Outcome) (baseline Baseline, unchecked int) {
	entries, recorded, secret := []BaselineEntry{}, map[string]bool{}, t.secretPolicies()
	for _, f := range slices.Concat(outcome.Active, outcome.Hidden) {
		if f.InRepo() && !secret[f.Policy] && (f.HiddenBy == "" || f.HiddenBy == finding.ByBaseline) {
			entries = append(entries, BaselineEntry{Policy: f.Policy, Path: f.Path, Fingerprint: f.Fingerprint, Measure: f.Measure})
			recorded[f.Fingerprint] = true
		}
	}
	for _, entry := range t.Baseline.Entries {
		if !recorded[entry.Fingerprint] && !t.Coverage.judged(entry.Policy, entry.Path) {
			entries = append(entries, entry)
			unchecked++
		}
	}
	slices.SortFunc(entries, func(a, b BaselineEntry) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Policy, b.Policy), cmp.Compare(a.Fingerprint, b.Fingerprint))
	})
	return Baseline{Version: baselineVersion, Entries: entries}, unchecked
}
