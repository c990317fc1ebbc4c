package report

import (
	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

// summary counts what a scan read, found and hid.
type summary struct {
	Files         int `json:"files"`
	Conversations int `json:"conversations"`
	Errors        int `json:"errors"`
	Warnings      int `json:"warnings"`
	Notes         int `json:"notes"`
	Fixable       int `json:"fixable"`
	Baselined     int `json:"baselined"`
	Waived        int `json:"waived"`
	Dismissed     int `json:"dismissed"`
	StaleBaseline int `json:"stale_baseline"`
	Gaps          int `json:"gaps"`
}

func summarize(inventory *facts.Inventory, outcome finding.Outcome) summary {
	severities, hiders := map[finding.Severity]int{}, map[string]int{}
	sum := summary{StaleBaseline: outcome.StaleBaseline, Gaps: len(inventory.Gaps)}
	for _, f := range outcome.Active {
		severities[f.Severity]++
		if f.Fix != nil {
			sum.Fixable++
		}
	}
	for _, f := range outcome.Hidden {
		hiders[f.HiddenBy]++
	}
	for _, file := range inventory.Files {
		if file.Problem == nil && (inventory.Only == "" || inventory.Only == file.Path) {
			sum.Files++
		}
	}
	if totals := inventory.HistoryTotals; totals != nil {
		sum.Conversations = totals.Read
	}
	sum.Errors, sum.Warnings, sum.Notes = severities[finding.Error], severities[finding.Warning], severities[finding.Note]
	sum.Baselined, sum.Waived, sum.Dismissed = hiders[finding.ByBaseline], hiders[finding.ByWaiver], hiders[finding.ByDismissal]
	return sum
}
