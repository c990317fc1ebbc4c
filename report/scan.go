package report

import (
	"io"

	"agy-audit/internal/change"
	"agy-audit/internal/gaps"
	"agy-audit/policies/finding"
	"agy-audit/report/internal/ci"
	"agy-audit/report/internal/view"
	"agy-audit/scanner/facts"
)

// ScanFormats are the formats in which Scan.Write gives a whole scan.
var ScanFormats = []string{"table", "json", "sarif", "github", "markdown"}

// Scan is the result of one scan, ready to be written.
type Scan struct {
	// Version is the program's version.
	Version   string
	Inventory *facts.Inventory
	Outcome   finding.Outcome
	// Policies are those that ran, whether or not they found anything.
	Policies []finding.Policy
	// ShowHidden also lists what a baseline, a waiver or a dismissal hides.
	ShowHidden bool
	// Verbose lists in full what the table would fold.
	Verbose bool
	// Warn, if set, is told when a format's size limit leaves findings out.
	Warn func(message string)
	// Comparison, if set, is what has changed since a base commit.
	Comparison *change.Comparison
}

func (s Scan) view() view.Scan {
	if s.Warn == nil {
		s.Warn = func(string) {}
	}
	s.Outcome.Active = finding.Fold(s.Outcome.Active)
	if s.Inventory != nil {
		s.Inventory = new(*s.Inventory)
		s.Inventory.Gaps = gaps.Untold(s.Inventory.Gaps, s.Outcome.Active, s.Policies)
	}
	return view.Scan(s)
}

// Write renders the scan in one of ScanFormats, or its findings alone as "line".
func (s Scan) Write(w io.Writer, format string, t Terminal) error {
	switch format {
	case "table":
		return t.screen().WriteScan(w, s.view())
	case "prompt":
		return ci.WritePrompt(w, s.view())
	case "line":
		return t.screen().WriteLines(w, s.view())
	case "json":
		return writeJSON(w, s.json())
	case "sarif":
		return ci.WriteSARIF(w, s.view())
	case "github":
		return ci.WriteAnnotations(w, s.view())
	case "markdown":
		return ci.WriteScanMarkdown(w, s.view())
	}
	return unknownFormat(format, ScanFormats)
}

// Review is a scan of one /learn proposal, ready to be written.
type Review struct{ Scan }

// Write renders the review in one of ScanFormats.
func (r Review) Write(w io.Writer, format string, t Terminal) error {
	scan := r.view()
	switch format {
	case "table":
		return t.screen().WriteReview(w, scan)
	case "markdown":
		return ci.WriteReviewMarkdown(w, scan)
	}
	if scan.Proposal() == nil {
		scan.Warn(view.NoProposal)
	}
	if format == "json" {
		return writeJSON(w, reviewJSON{r.json(), scan.Proposal()})
	}
	return r.Scan.Write(w, format, t)
}
