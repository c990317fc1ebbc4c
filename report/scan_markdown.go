package report

import (
	"io"
	"slices"
	"strings"

	"agy-audit/internal/text"
	"agy-audit/policies/finding"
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

func (b *boundedText) String() string { return b.text.String() }

func (s Scan) writeMarkdown(w io.Writer) error {
	findings := boundedText{limit: summaryFindingBytes}
	unshown := s.addMarkdownRuns(&findings, "", s.Outcome.Active)
	if s.ShowHidden {
		unshown += s.addMarkdownRuns(&findings, "Hidden: ", s.Outcome.Hidden)
	}
	caveats := boundedText{limit: summaryCaveatBytes}
	if unshown > 0 {
		cut := "The Markdown report leaves out " + text.Count(unshown, "finding") + " to fit a GitHub job summary. JSON has them all."
		s.warn(cut)
		caveats.add("- " + cut + "\n")
	}
	for _, sentence := range slices.Concat(s.remarks(), s.caveats()) {
		caveats.add("- " + markdownWords(sentence) + "\n")
	}
	if caveats.full {
		caveats.text.WriteString("- More is left out here; JSON has it all.\n")
	}
	verdict, _ := s.verdict()
	page := "## agy-audit\n\n**" + markdownWords(verdict) + "**\n"
	if caveats.text.Len() > 0 {
		page += "\n" + caveats.String()
	}
	_, err := io.WriteString(w, page+findings.String())
	return err
}

// addMarkdownRuns adds a section for each run, and counts the findings that found no room.
func (s Scan) addMarkdownRuns(page *boundedText, prefix string, findings []finding.Finding) (unshown int) {
	for _, r := range groupRuns(findings) {
		hint := r.sharedHint()
		heading := s.markdownHeading(prefix, r, hint)
		for _, e := range r.entries {
			if !page.add(heading + markdownRow(e, hint == "", s.Verbose)) {
				unshown += 1 + len(e.others)
			}
			heading = ""
		}
	}
	return unshown
}

func (s Scan) markdownHeading(prefix string, r run, hint string) string {
	heading := "\n### " + prefix + text.Count(len(r.entries), string(r.severity)) + ": " + text.MarkdownCode(r.policy) + "\n\n"
	var lead []string
	if at := slices.IndexFunc(s.Policies, func(p finding.Policy) bool { return p.ID == r.policy }); at >= 0 && s.Policies[at].Title != "" {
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

func markdownRow(e entry, withHint, verbose bool) string {
	where := markdownPlace(e.Place)
	if e.Fix != nil {
		where += " (fixable)"
	}
	if e.HiddenBy != "" {
		where += " (" + markdownWords(hiddenWords(e.Finding)) + ")"
	}
	lines := []string{markdownWords(e.Message)}
	trail, rest := e.trail(verbose)
	for _, stop := range trail {
		lines = append(lines, strings.TrimSpace("• "+markdownPlace(stop.Place)+" "+markdownWords(stop.Message+" "+stop.advice)))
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
	return strings.TrimSpace(text.MarkdownCode(pathLine(place)) + " " + stepWords(place))
}

func markdownWords(words string) string {
	return text.Markdown(text.Clip(words, summaryTextLength))
}
