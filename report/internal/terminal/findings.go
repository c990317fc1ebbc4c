package terminal

import (
	"slices"
	"strings"

	"agy-audit/internal/text"
	"agy-audit/policies/finding"
	"agy-audit/report/internal/view"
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
	// A table of more findings than this ends with a count for each policy.
	shortTable = 10
)

// Findings prints a list of findings, which comes worst first, as a table.
// Unless verbose, it folds long runs of one policy.
func (s *Screen) Findings(findings []finding.Finding, verbose bool) {
	if len(findings) == 0 {
		return
	}
	runs := view.GroupRuns(findings)
	columns := []Column{{Title: "SEVERITY"}, {Title: "FINDING"}}
	body := runPrinter{Screen: s, width: s.Width - len("SEVERITY"+Gutter), verbose: verbose}
	wide := s.Width >= wideScreen
	if wide {
		columns = slices.Insert(columns, 1, Column{Title: "POLICY"})
		labelWidths := view.Map(runs, func(r view.Run) int { return text.Width(r.Label()) })
		body.width -= max(len("POLICY"), slices.Max(labelWidths)) + len(Gutter)
	}
	var lines [][]string
	for i, r := range runs {
		if i > 0 {
			lines = append(lines, make([]string, len(columns)))
		}
		severity := []string{s.Paint(view.SeverityTone(r.Severity), text.Safe(string(r.Severity)))}
		label := []string{s.Paint(view.Strong, r.Label())}
		if wide {
			lines = append(lines, SideBySide(severity, label, body.run(r))...)
		} else {
			lines = append(lines, SideBySide(severity, append(label, body.run(r)...))...)
		}
	}
	s.Grid(columns, lines)
}

// runPrinter lays out the last column of the table of findings.
type runPrinter struct {
	*Screen
	width   int
	verbose bool
}

func (p runPrinter) run(r view.Run) []string {
	shown, _ := view.Fold(r.Entries, foldedInFull, p.verbose || len(r.Entries) <= shortRun)
	var lines []string
	for i, e := range shown {
		lines = append(lines, p.place("", e.Finding)...)
		last := i == len(shown)-1
		if !last && e.ReadsLike(shown[i+1]) {
			continue
		}
		lines = append(lines, p.details(e)...)
		if last || e.Hint != shown[i+1].Hint {
			lines = append(lines, p.hint(e.Hint)...)
		}
	}
	return append(lines, p.folded(r.Entries[len(shown):], sharedOpening(r.Entries))...)
}

// place gives a finding's path:line with its marks, which move to a line of their own if need be.
func (p runPrinter) place(indent string, f finding.Finding) []string {
	var marks []string
	if f.Step != nil && !strings.Contains(f.Message, view.StepWords(f.Place)) {
		marks = append(marks, view.StepWords(f.Place))
	}
	if f.Remedy() != nil {
		marks = append(marks, p.Paint(view.Good, "[fixable]"))
	}
	where, tail := indent+p.Paint(view.Path, p.Location(f.Place)), strings.Join(marks, " ")
	if tail == "" || text.Width(where+Gutter+tail) <= p.width {
		return []string{where + Gutter + tail}
	}
	return []string{where, indent + Gutter + tail}
}

func (p runPrinter) details(e view.Entry) []string {
	lines := p.Hang("  ", view.Plain, e.Message, p.width)
	if e.HiddenBy != "" {
		lines = append(lines, p.Hang("  ", view.Faint, "("+view.HiddenWords(e.Finding)+")", p.width)...)
	}
	trail, more := e.Trail(p.verbose)
	for _, stop := range trail {
		lines = append(lines, p.related(stop.Related)...)
		lines = append(lines, p.Hang("    ", view.Plain, stop.Advice, p.width)...)
	}
	if more > 0 {
		lines = append(lines, p.Hang("  - ", view.Faint, text.Count(more, "more place")+"; --verbose lists them.", p.width)...)
	}
	return lines
}

// related gives a further place: its words, then its path beside or below them.
func (p runPrinter) related(r finding.Related) []string {
	words := r.Message
	if r.Step != nil {
		words += " (" + view.StepWords(r.Place) + ")"
	}
	words = text.Line(words)
	where := p.Paint(view.Path, p.Location(r.Place))
	if line := "  - " + strings.TrimLeft(words+Gutter, " ") + where; words == "" || text.Width(line) <= p.width {
		return []string{line}
	}
	return append(p.Hang("  - ", view.Plain, words, p.width), "    "+where)
}

func (p runPrinter) hint(hint string) []string {
	lead := p.Paint(view.Good, "Hint: ")
	if lines := p.Hang(lead, view.Plain, hint, p.width); len(lines) <= shortHint {
		return lines
	}
	var lines []string
	for _, sentence := range view.Sentences(hint) {
		lines = append(lines, p.Hang(lead, view.Plain, sentence, p.width)...)
		lead = strings.Repeat(" ", text.Width(lead))
	}
	return lines
}

// folded names where the rest of a run is, and how to see it.
func (p runPrinter) folded(entries []view.Entry, opening int) []string {
	if len(entries) == 0 {
		return nil
	}
	// The name of a conversation's file tells a reader nothing.
	if entries[0].Step != nil {
		return p.Hang("", view.Faint, text.Number(len(entries))+" more, which --verbose shows.", p.width)
	}
	lines := p.Hang("", view.Faint, text.Number(len(entries))+" more, which --verbose shows in full:", p.width)
	listed := entries[:min(len(entries), foldedByPlace)]
	for _, e := range listed {
		lines = append(lines, p.foldedEntry(e, listed, opening)...)
	}
	if rest := len(entries) - foldedByPlace; rest > 0 {
		lines = append(lines, Gutter+p.Paint(view.Faint, "and "+text.Count(rest, "other")))
	}
	return lines
}

// foldedEntry gives a place with what sets its finding apart: its message from where the run's differ, or else its column.
func (p runPrinter) foldedEntry(e view.Entry, listed []view.Entry, opening int) []string {
	const leastRoom = 24
	lines, words := p.place(Gutter, e.Finding), strings.Fields(e.Message)
	own := strings.Join(words[opening:], " ")
	if opening > 0 && own != "" {
		own = "…" + own
	}
	if e.Column > 0 && slices.ContainsFunc(listed, func(other view.Entry) bool {
		return other.Path == e.Path && other.Line == e.Line && other.Column != e.Column
	}) {
		own = strings.TrimSpace("column " + text.Number(e.Column) + " " + own)
	}
	if own == "" {
		return lines
	}
	last := strings.TrimRight(lines[len(lines)-1], " ") + Gutter
	if p.width-text.Width(last) >= leastRoom {
		lines = lines[:len(lines)-1]
	} else {
		last = Gutter + Gutter
	}
	return append(lines, last+p.Paint(view.Faint, text.Shorten(own, p.width-text.Width(last))))
}

// sharedOpening counts the words with which all messages start.
func sharedOpening(entries []view.Entry) int {
	shared := strings.Fields(entries[0].Message)
	for _, e := range entries {
		words, n := strings.Fields(e.Message), 0
		for n < min(len(shared), len(words)) && shared[n] == words[n] {
			n++
		}
		shared = shared[:n]
	}
	return len(shared)
}

// counts sums up a table whose start has left the screen.
func (s *Screen) counts(findings []finding.Finding) {
	if len(findings) <= shortTable {
		return
	}
	rows := view.Map(view.GroupBy(findings, func(f finding.Finding) string { return f.Policy }), func(group []finding.Finding) []view.Cell {
		return []view.Cell{{Text: group[0].Policy}, view.SeverityTone(group[0].Severity).Cell(strings.Join(view.BySeverity(group), ", "))}
	})
	s.Table([]Column{{Title: "POLICY", Overflow: WrapCell}, {Title: "FOUND", Overflow: WrapCell}}, rows)
	s.Blank()
}
