package ci

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"agy-audit/internal/text"
	"agy-audit/policies/finding"
	"agy-audit/report/internal/view"
)

// GitHub drops a job summary above 1 MiB. Together these leave room for the title and the notes on a cut.
const (
	summaryFindingBytes = 900_000
	summaryCaveatBytes  = 100_000
	// summaryTextLength bounds one message, so that no single one fills the page.
	summaryTextLength = 4096
)

// boundedText takes whole blocks until one does not fit, and none after that.
type boundedText struct {
	text  strings.Builder
	limit int
	full  bool
}

func (b *boundedText) add(block string) bool {
	b.full = b.full || b.text.Len()+len(block) > b.limit
	if !b.full {
		b.text.WriteString(block)
	}
	return !b.full
}

// asList returns the text, which is a list, with a last item for what did not fit.
func (b *boundedText) asList() string {
	if b.full {
		return b.text.String() + "- More is left out here; JSON has it all.\n"
	}
	return b.text.String()
}

// WriteScanMarkdown writes a scan as a job summary.
func WriteScanMarkdown(w io.Writer, s view.Scan) error {
	effects := markdownEffects(s)
	findings := boundedText{limit: summaryFindingBytes - len(effects)}
	unshown := addMarkdownRuns(s, &findings, "", s.Outcome.Active)
	if s.ShowHidden {
		unshown += addMarkdownRuns(s, &findings, "Hidden: ", s.Outcome.Hidden)
	}
	caveats := boundedText{limit: summaryCaveatBytes}
	if unshown > 0 {
		cut := "The Markdown report leaves out " + text.Count(unshown, "finding") + " to fit a GitHub job summary. JSON has them all."
		s.Warn(cut)
		caveats.add("- " + cut + "\n")
	}
	for _, sentence := range slices.Concat(s.Remarks(), s.Caveats()) {
		caveats.add("- " + markdownWords(sentence) + "\n")
	}
	page := "## agy-audit\n\n" + effects + "**" + markdownWords(s.Verdict().Text) + "**\n"
	if list := caveats.asList(); list != "" {
		page += "\n" + list
	}
	_, err := io.WriteString(w, page+findings.text.String())
	return err
}

// WriteReviewMarkdown writes a review as a job summary.
func WriteReviewMarkdown(w io.Writer, s view.Scan) error {
	proposal, page := s.Proposal(), boundedText{limit: summaryFindingBytes}
	page.add("## agy-audit review\n\n**" + markdownWords(s.ReviewVerdict().Text) + "**\n")
	if proposal != nil {
		page.add("\n" + text.MarkdownCode(proposal.Path) + ". " + markdownWords(view.Provenance(proposal)) + "\n")
		heading := "\n| Target | Change | Once applied |\n|---|--:|---|\n"
		for _, target := range proposal.Targets {
			page.add(fmt.Sprintf("%s| %s | %s | %s |\n", heading, markdownWords(target.Path), view.Growth(target), markdownWords(view.FateOnceApplied(target).Text)))
			heading = ""
		}
		for _, budget := range view.Budgets(proposal) {
			page.add("\n" + markdownWords(budget.Sentence()) + "\n")
		}
		for _, caveat := range append(s.Caveats(), s.Silenced()...) {
			page.add("\n" + markdownWords(caveat) + "\n")
		}
	}
	unshown := addMarkdownRuns(s, &page, "", s.Outcome.Active)
	if s.ShowHidden {
		unshown += addMarkdownRuns(s, &page, "Hidden ", s.Outcome.Hidden)
	}
	if unshown > 0 {
		s.Warn("The Markdown report leaves out " + text.Count(unshown, "finding") + ". JSON has them all.")
	}
	_, err := io.WriteString(w, page.text.String())
	return err
}

// addMarkdownRuns adds a section for each run, and counts the findings that found no room.
func addMarkdownRuns(s view.Scan, page *boundedText, prefix string, findings []finding.Finding) (unshown int) {
	for _, r := range view.GroupRuns(findings) {
		hint := r.SharedHint()
		heading := markdownHeading(s, prefix, r, hint)
		for _, e := range r.Entries {
			if !page.add(heading + markdownRow(e, hint == "", s.Verbose)) {
				unshown += 1 + len(e.Others)
			}
			heading = ""
		}
	}
	return unshown
}

func markdownHeading(s view.Scan, prefix string, r view.Run, hint string) string {
	heading := "\n### " + prefix + text.Count(len(r.Entries), string(r.Severity)) + ": " + text.MarkdownCode(r.Policy) + "\n\n"
	var lead []string
	if at := slices.IndexFunc(s.Policies, func(p finding.Policy) bool { return p.ID == r.Policy }); at >= 0 && s.Policies[at].Title != "" {
		lead = append(lead, markdownWords(strings.TrimSuffix(s.Policies[at].Title, "."))+".")
	}
	if hint != "" {
		lead = append(lead, "**Hint:** "+markdownWords(hint))
	}
	if len(lead) > 0 {
		heading += strings.Join(lead, " ") + "\n\n"
	}
	return heading + "| Where | Finding |\n|---|---|\n"
}

func markdownRow(e view.Entry, withHint, verbose bool) string {
	where := markdownPlace(e.Place)
	if e.Remedy() != nil {
		where += " (fixable)"
	}
	if e.HiddenBy != "" {
		where += " (" + markdownWords(view.HiddenWords(e.Finding)) + ")"
	}
	lines := []string{markdownWords(e.Message)}
	trail, rest := e.Trail(verbose)
	for _, stop := range trail {
		lines = append(lines, strings.TrimSpace("• "+markdownPlace(stop.Place)+" "+markdownWords(stop.Message+" "+stop.Advice)))
	}
	if rest > 0 {
		lines = append(lines, "• "+text.Count(rest, "more place"))
	}
	if withHint && e.Hint != "" {
		lines = append(lines, "**Hint:** "+markdownWords(e.Hint))
	}
	return "| " + where + " | " + strings.Join(lines, "<br>") + " |\n"
}

func markdownPlace(place finding.Place) string {
	return strings.TrimSpace(text.MarkdownCode(view.PathLine(place)) + " " + view.StepWords(place))
}

func markdownWords(words string) string {
	return text.Markdown(text.Clip(words, summaryTextLength))
}
