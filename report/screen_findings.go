package report

import (
	"slices"
	"strings"

	"agy-audit/internal/text"
	"agy-audit/policies/finding"
)

const (
	// From this width on, the policy has a column of its own.
	wideScreen = 120
	// A run of up to this many findings is never folded.
	shortRun = 10
	// A folded run shows this many findings in full, then this many by place alone.
	foldedInFull  = 5
	foldedByPlace = 10
	// A hint of more lines than this is set out as steps, a sentence to each.
	shortHint = 3
)

// findings prints a list of findings, which comes worst first, as a table.
// Unless verbose, it folds long runs of one policy.
func (s *screen) findings(findings []finding.Finding, verbose bool) {
	if len(findings) == 0 {
		return
	}
	runs := groupRuns(findings)
	columns := []column{{title: "SEVERITY"}, {title: "FINDING"}}
	body := runPrinter{screen: s, width: s.Width - len("SEVERITY"+gutter), verbose: verbose}
	wide := s.Width >= wideScreen
	if wide {
		columns = slices.Insert(columns, 1, column{title: "POLICY"})
		body.width -= widestLabel(runs) + len(gutter)
	}
	var lines [][]string
	for i, r := range runs {
		if i > 0 {
			lines = append(lines, make([]string, len(columns)))
		}
		severity := []string{s.paint(severityStyle(r.severity), text.Safe(string(r.severity)))}
		label := []string{s.paint(bold, r.label())}
		if wide {
			lines = append(lines, sideBySide(severity, label, body.run(r))...)
		} else {
			lines = append(lines, sideBySide(severity, append(label, body.run(r)...))...)
		}
	}
	s.grid(columns, lines)
}

func widestLabel(runs []run) int {
	width := len("POLICY")
	for _, r := range runs {
		width = max(width, text.Width(r.label()))
	}
	return width
}

// runPrinter lays out the last column of the table of findings.
type runPrinter struct {
	*screen
	width   int
	verbose bool
}

func (p runPrinter) run(r run) []string {
	shown, _ := fold(r.entries, foldedInFull, p.verbose || len(r.entries) <= shortRun)
	var lines []string
	for i, e := range shown {
		lines = append(lines, p.place("", e.Finding)...)
		last := i == len(shown)-1
		if !last && e.readsLike(shown[i+1]) {
			continue
		}
		lines = append(lines, p.details(e)...)
		if last || e.Hint != shown[i+1].Hint {
			lines = append(lines, p.hint(e.Hint)...)
		}
	}
	return append(lines, p.folded(r.entries[len(shown):])...)
}

// place gives a finding's path:line with its marks, which move to a line of their own if need be.
func (p runPrinter) place(indent string, f finding.Finding) []string {
	var marks []string
	if f.Step != nil && !strings.Contains(f.Message, stepWords(f.Place)) {
		marks = append(marks, stepWords(f.Place))
	}
	if f.Fix != nil {
		marks = append(marks, p.paint(green, "[fixable]"))
	}
	where, tail := indent+p.paint(cyan, p.location(f.Place)), strings.Join(marks, " ")
	if tail == "" || text.Width(where+gutter+tail) <= p.width {
		return []string{where + gutter + tail}
	}
	return []string{where, indent + gutter + tail}
}

func (p runPrinter) details(e entry) []string {
	lines := p.hang("  ", plain, e.Message, p.width)
	if e.HiddenBy != "" {
		lines = append(lines, p.hang("  ", dim, "("+hiddenWords(e.Finding)+")", p.width)...)
	}
	trail, more := e.trail(p.verbose)
	for _, stop := range trail {
		lines = append(lines, p.related(stop.Related)...)
		lines = append(lines, p.hang("    ", plain, stop.advice, p.width)...)
	}
	if more > 0 {
		lines = append(lines, p.hang("  - ", dim, text.Count(more, "more place")+"; --verbose lists them.", p.width)...)
	}
	return lines
}

// related gives a further place: its words, then its path beside or below them.
func (p runPrinter) related(r finding.Related) []string {
	words := r.Message
	if r.Step != nil {
		words += " (" + stepWords(r.Place) + ")"
	}
	words = text.Line(words)
	where := p.paint(cyan, p.location(r.Place))
	if line := "  - " + strings.TrimLeft(words+gutter, " ") + where; words == "" || text.Width(line) <= p.width {
		return []string{line}
	}
	return append(p.hang("  - ", plain, words, p.width), "    "+where)
}

func (p runPrinter) hint(hint string) []string {
	lead := p.paint(green, "Hint: ")
	if lines := p.hang(lead, plain, hint, p.width); len(lines) <= shortHint {
		return lines
	}
	var lines []string
	for _, sentence := range sentences(hint) {
		lines = append(lines, p.hang(lead, plain, sentence, p.width)...)
		lead = strings.Repeat(" ", text.Width(lead))
	}
	return lines
}

// folded names where the rest of a run is, and how to see it.
func (p runPrinter) folded(entries []entry) []string {
	if len(entries) == 0 {
		return nil
	}
	// The name of a conversation's file tells a reader nothing.
	if entries[0].Step != nil {
		return p.hang("", dim, text.Number(len(entries))+" more, which --verbose shows.", p.width)
	}
	lines := p.hang("", dim, text.Number(len(entries))+" more, which --verbose shows in full:", p.width)
	for _, e := range entries[:min(len(entries), foldedByPlace)] {
		lines = append(lines, p.place(gutter, e.Finding)...)
	}
	if rest := len(entries) - foldedByPlace; rest > 0 {
		lines = append(lines, gutter+p.paint(dim, "and "+text.Count(rest, "other")))
	}
	return lines
}
