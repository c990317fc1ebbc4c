package terminal

import (
	"cmp"
	"fmt"
	"io"
	"path"
	"slices"

	"agy-audit/internal/estimate"
	"agy-audit/internal/text"
	"agy-audit/policies/finding"
	"agy-audit/report/internal/view"
	"agy-audit/scanner/facts"
)

// WriteScan writes the findings of a scan, what it did not cover, and its verdict.
func (s *Screen) WriteScan(w io.Writer, scan view.Scan) error {
	s.effects(scan)
	if scan.ShowHidden && len(scan.Outcome.Hidden) > 0 {
		s.Paragraph("", view.Strong, "Hidden findings, which fail nothing")
		s.Findings(scan.Outcome.Hidden, true) // they were asked for, so none is folded
		s.Blank()
		if len(scan.Outcome.Active) > 0 {
			s.Paragraph("", view.Strong, "Active findings")
		}
	}
	s.Findings(scan.Outcome.Active, scan.Verbose)
	s.Blank()
	s.Coverage(scan.Inventory, scan.Verbose)
	for _, notice := range scan.Outcome.Notices {
		s.Paragraph(s.Paint(view.Caution, "Notice: "), view.Plain, notice)
	}
	s.Blank()
	s.counts(scan.Outcome.Active)
	for _, remark := range scan.Remarks() {
		s.Paragraph("", view.Plain, remark)
	}
	s.Say(scan.Verdict())
	return s.Flush(w)
}

// Coverage prints what a scan could not read, and the evidence that it lacked.
func (s *Screen) Coverage(inventory *facts.Inventory, verbose bool) {
	const indent = "  "
	for _, group := range view.GroupGaps(inventory.Gaps, verbose) {
		s.Paragraph(s.Paint(view.Caution, "Not read: "), view.Plain, group.Heading)
		for i, gap := range group.Shown {
			s.Line(SlideLeft(indent+s.Paint(view.Path, s.Location(finding.Place{Path: gap.Path})), s.Width))
			if i == len(group.Shown)-1 || gap.Detail != group.Shown[i+1].Detail {
				s.Paragraph(indent+indent, view.Faint, gap.Detail)
			}
		}
		if group.Rest > 0 {
			s.Paragraph(indent, view.Faint, view.MoreListed(group.Rest))
		}
	}
	for _, missing := range inventory.MissingEvidence {
		s.Paragraph(s.Paint(view.Caution, "Missing evidence: "), view.Plain, missing.Message)
	}
}

// WriteReview writes what a proposal would do, and its findings.
func (s *Screen) WriteReview(w io.Writer, r view.Scan) error {
	proposal := r.Proposal()
	if proposal == nil {
		s.Paragraph("", view.Caution, view.NoProposal)
		s.Paragraph("", view.Plain, `/learn saves a learning_proposal.md with its conversation. To judge another file, run "agy-audit review FILE".`)
		return s.Flush(w)
	}
	s.Paragraph("", view.Strong, cmp.Or(proposal.Title, "Proposal"))
	s.Line(s.Paint(view.Path, s.Location(finding.Place{Path: proposal.Path})))
	s.Paragraph("", view.Faint, view.Provenance(proposal))
	s.Blank()
	s.targets(proposal.Targets)
	for _, budget := range view.Budgets(proposal) {
		s.Blank()
		s.Paragraph("", view.Plain, budget.Sentence())
		if budget.LimitBytes > 0 {
			tone := view.Good
			if budget.Bytes > budget.LimitBytes {
				tone = view.Bad
			}
			bar := s.Bar(tone, budget.Bytes, budget.LimitBytes, min(s.Width, defaultWidth)-len(" 100%")-1)
			s.Line(fmt.Sprintf("%s %d%%", bar, estimate.Percent(budget.Bytes, budget.LimitBytes)))
		}
	}
	s.Blank()
	if r.ShowHidden {
		s.Findings(s.byFileName(r.Outcome.Hidden, proposal.Path), r.Verbose)
		s.Blank()
	}
	s.Findings(s.byFileName(r.Outcome.Active, proposal.Path), r.Verbose)
	s.Blank()
	for _, caveat := range append(r.Caveats(), r.Silenced()...) {
		s.Paragraph("", view.Caution, caveat)
	}
	s.Say(r.ReviewVerdict())
	return s.Flush(w)
}

// byFileName places findings by the proposal's name alone where its path, which
// heads the review, is too long for the table.
func (s *Screen) byFileName(findings []finding.Finding, proposal string) []finding.Finding {
	if text.Width("SEVERITY"+Gutter+proposal+":100") <= s.Width {
		return findings
	}
	findings = slices.Clone(findings)
	for i, f := range findings {
		if f.Path == proposal {
			findings[i].Path = path.Join(s.dir, path.Base(proposal))
		}
	}
	return findings
}

func (s *Screen) targets(targets []facts.Target) {
	if len(targets) == 0 {
		return
	}
	rows := view.Map(targets, func(target facts.Target) []view.Cell {
		return []view.Cell{view.Path.Cell(s.FromDir(target.Path)), {Text: view.Growth(target)}, view.FateOnceApplied(target)}
	})
	s.Table([]Column{{Title: "TARGET", Overflow: WrapCell}, {Title: "CHANGE", Right: true}, {Title: "ONCE APPLIED", Overflow: WrapCell}}, rows)
}
