// Package view words a scan and a review, so that all formats say the same.
// Each format must still make its text safe.
package view

import (
	"cmp"
	"slices"

	"agy-audit/internal/change"
	"agy-audit/internal/text"
	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

// Scan is a report.Scan whose Warn is set.
type Scan struct {
	Version             string
	Inventory           *facts.Inventory
	Outcome             finding.Outcome
	Policies            []finding.Policy
	ShowHidden, Verbose bool
	Warn                func(message string)
	Comparison          *change.Comparison
}

// Summary counts what a scan read, found and hid.
type Summary struct {
	Files         int `json:"files"`
	Conversations int `json:"conversations"`
	Errors        int `json:"errors"`
	Warnings      int `json:"warnings"`
	Notes         int `json:"notes"`
	Fixable       int `json:"fixable"`
	Baselined     int `json:"baselined"`
	Waived        int `json:"waived"`
	Dismissed     int `json:"dismissed"`
	InBase        int `json:"in_base,omitempty"`
	StaleBaseline int `json:"stale_baseline"`
	Gaps          int `json:"gaps"`
	ExcludedFiles int `json:"excluded_files"`
}

// Summary counts the scan.
func (s Scan) Summary() Summary {
	severities, hiders := map[finding.Severity]int{}, map[string]int{}
	sum := Summary{StaleBaseline: s.Outcome.StaleBaseline, Gaps: len(s.Inventory.Gaps), ExcludedFiles: s.Inventory.ExcludedFiles}
	for _, f := range s.Outcome.Active {
		severities[f.Severity]++
		if f.Remedy() != nil {
			sum.Fixable++
		}
	}
	for _, f := range s.Outcome.Hidden {
		hiders[f.HiddenBy]++
	}
	for _, file := range s.Inventory.Files {
		if file.Problem == nil && (s.Inventory.Only == "" || s.isNamed(file.Path)) {
			sum.Files++
		}
	}
	if totals := s.Inventory.HistoryTotals; totals != nil {
		sum.Conversations = totals.Read
	}
	sum.Errors, sum.Warnings, sum.Notes = severities[finding.Error], severities[finding.Warning], severities[finding.Note]
	sum.Baselined, sum.Waived, sum.Dismissed = hiders[finding.ByBaseline], hiders[finding.ByWaiver], hiders[finding.ByDismissal]
	sum.InBase = hiders[finding.ByBase]
	return sum
}

func (s Scan) isNamed(path string) bool {
	return s.Inventory.Only == path || slices.Contains(s.Inventory.Further, path)
}

// GapGroup is the gaps that share a reason: the first few, and the number of the others.
type GapGroup struct {
	Heading string
	Shown   []facts.Gap
	Rest    int
}

// GroupGaps folds gaps by reason, the commonest first.
func GroupGaps(gaps []facts.Gap, verbose bool) []GapGroup {
	const named = 2
	groups := GroupBy(gaps, func(gap facts.Gap) string { return gap.Reason })
	slices.SortFunc(groups, func(a, b []facts.Gap) int { return cmp.Or(len(b)-len(a), cmp.Compare(a[0].Reason, b[0].Reason)) })
	return Map(groups, func(group []facts.Gap) GapGroup {
		shown, rest := Fold(group, named, verbose)
		return GapGroup{text.Count(len(group), "file") + " (" + group[0].Reason + ")", shown, rest}
	})
}

// Caveats are the gaps, the missing evidence and the notices as plain sentences.
func (s Scan) Caveats() (caveats []string) {
	for _, group := range GroupGaps(s.Inventory.Gaps, s.Verbose) {
		paths := Map(group.Shown, func(gap facts.Gap) string { return gap.Path })
		if group.Rest > 0 {
			paths = append(paths, text.Number(group.Rest)+" more")
		}
		caveats = append(caveats, "Not read: "+group.Heading+": "+text.List(paths)+".")
	}
	for _, missing := range s.Inventory.MissingEvidence {
		caveats = append(caveats, "Missing evidence: "+missing.Message)
	}
	return append(caveats, Map(s.Outcome.Notices, func(notice string) string { return "Notice: " + notice })...)
}
