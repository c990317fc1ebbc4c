package report

import (
	"io"

	"agy-audit/internal/change"
	"agy-audit/policies/finding"
	"agy-audit/report/internal/view"
	"agy-audit/scanner/facts"
)

// jsonVersion changes only when a field is removed or changes its meaning.
const jsonVersion = 1

type scanJSON struct {
	Version         int                     `json:"version"`
	ToolVersion     string                  `json:"tool_version,omitempty"`
	Date            string                  `json:"date"`
	Scopes          []facts.Scope           `json:"scopes"`
	Workspace       *facts.Workspace        `json:"workspace,omitempty"`
	Agents          []facts.Agent           `json:"agents"`
	Summary         view.Summary            `json:"summary"`
	Comparison      *comparisonJSON         `json:"comparison,omitempty"`
	History         *facts.HistoryTotals    `json:"history_totals,omitempty"`
	Findings        []finding.Finding       `json:"findings"`
	Hidden          []finding.Finding       `json:"hidden,omitzero"`
	Gaps            []facts.Gap             `json:"gaps"`
	MissingEvidence []facts.MissingEvidence `json:"missing_evidence"`
	Notices         []string                `json:"notices"`
	Loosened        []finding.Loosening     `json:"loosened"`
}

type comparisonJSON struct {
	*change.Comparison
	FixedCount int `json:"fixed"`
}

func (s Scan) json() scanJSON {
	doc := scanJSON{
		Version:         jsonVersion,
		ToolVersion:     s.Version,
		Date:            s.Inventory.Today,
		Scopes:          orEmpty(s.Inventory.Scopes),
		Workspace:       s.Inventory.Workspace,
		Agents:          orEmpty(s.Inventory.Agents),
		Summary:         s.view().Summary(),
		History:         s.Inventory.HistoryTotals,
		Findings:        orEmpty(finding.Fold(s.Outcome.Active)),
		Gaps:            orEmpty(s.view().Inventory.Gaps),
		MissingEvidence: orEmpty(s.Inventory.MissingEvidence),
		Notices:         orEmpty(s.Outcome.Notices),
		Loosened:        orEmpty(s.Outcome.Loosened),
	}
	if s.Comparison != nil {
		doc.Comparison = &comparisonJSON{s.Comparison, len(s.Comparison.Fixed)}
	}
	if s.ShowHidden {
		doc.Hidden = orEmpty(s.Outcome.Hidden)
	}
	return doc
}

type reviewJSON struct {
	scanJSON
	// Proposal is null when there is none.
	Proposal *facts.Proposal `json:"proposal"`
}

type contextsJSON struct {
	Version  int             `json:"version"`
	File     string          `json:"file,omitempty"`
	Agents   []facts.Agent   `json:"agents"`
	Contexts []facts.Context `json:"contexts"`
	Gaps     []facts.Gap     `json:"gaps"`
	AutoRuns []facts.AutoRun `json:"auto_runs,omitempty"`
}

type catalogJSON struct {
	Version  int              `json:"version"`
	Policies []finding.Policy `json:"policies"`
}

func writeJSON(w io.Writer, doc any) error {
	data, err := view.EncodeJSON(doc)
	if err != nil {
		return err
	}
	_, err = w.Write(data)
	return err
}

// orEmpty keeps a nil slice from being written as null.
func orEmpty[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}
