package report

import (
	"io"
	"math"
	"slices"
	"strings"

	"agy-audit/internal/cleanup"
	"agy-audit/internal/text"
	"agy-audit/policies/finding"
)

func writeCleanupTable(w io.Writer, c Cleanup, t Terminal) error {
	s := terminalSheet{screen: newScreen(t), verbose: c.Verbose}
	layout := cleanupLayout{cleanupView: newCleanupView(c.Report), sheet: s, few: 3, many: 10}
	if c.Verbose {
		layout.few, layout.many = math.MaxInt32, math.MaxInt32
	}
	if !layout.Several() {
		layout.fromDir = s.fromDir
	}
	s.paragraph("", bold, layout.Title())
	layout.write()
	if !c.Verbose {
		s.blank()
		s.paragraph("", dim, "--verbose lists everything; --output html=report.html writes a page to explore.")
	}
	return s.flush(w)
}

// terminalSheet prints a cleanup report on a screen.
type terminalSheet struct {
	*screen
	verbose bool
}

// oneLineWidth is the least at which a conversation's title and ID fit side by side.
const oneLineWidth = 120

func (s terminalSheet) heading(title string) {
	s.blank()
	title = text.Shorten(strings.ToUpper(title), s.Width)
	s.line(s.paint(bold, title) + " " + s.paint(dim, strings.Repeat("─", max(0, s.Width-text.Width(title)-1))))
}

func (s terminalSheet) subheading(title string, remark cell) {
	s.blank()
	title, remark.text = text.Line(title), text.Line(remark.text)
	if space := s.Width - text.Width(title+remark.text); space > 1 {
		s.line(s.paint(bold, title) + strings.Repeat(" ", space) + s.paint(remark.style, remark.text))
		return
	}
	s.prose("", bold, title)
	s.say(remark.style, remark.text)
}

func (s terminalSheet) say(st style, words string) { s.prose("", st, words) }

func (s terminalSheet) item(item listItem) {
	s.prose("- ", plain, item.Words)
	for _, place := range item.Places {
		if place != "" {
			s.line(slideLeft("  "+s.paint(cyan, text.Safe(place)), s.Width))
		}
	}
	s.prose("  ", dim, item.Hint)
}

// prose is a paragraph in which a path too long for a line gets one of its own, so that it can be copied.
func (s terminalSheet) prose(lead string, st style, sentences string) {
	indent := strings.Repeat(" ", len(lead))
	for words := strings.Fields(sentences); len(words) > 0; lead = indent {
		n := slices.IndexFunc(words, func(word string) bool { return text.Width(lead+word) > s.Width && strings.Contains(word, "/") })
		switch n {
		case 0:
			s.line(slideLeft(lead+s.paint(st, text.Safe(words[0])), s.Width))
			words = words[1:]
			continue
		case -1:
			n = len(words)
		}
		s.paragraph(lead, st, strings.Join(words[:n], " "))
		words = words[n:]
	}
}

func (s terminalSheet) table(columns []column, rows [][]cell) {
	for i := range columns {
		columns[i].title = strings.ToUpper(columns[i].title)
	}
	s.screen.table(columns, rows)
}

func (s terminalSheet) meter(st style, used, limit int) { s.line(s.bar(st, used, limit, s.Width)) }

var verdictStyles = map[string]style{"removable": green, "kept": yellow, "other": dim}

// conversations gives each one line on a wide screen, and else two. Its padded
// headings line up the tables of all workspaces.
func (s terminalSheet) conversations(list []conversationRow) {
	const idWidth, besideTitle = 36, 44
	wide := s.Width >= oneLineWidth
	titleWidth := max(s.Width-besideTitle, idWidth)
	columns := []column{{title: text.Pad("Title and ID", titleWidth)}}
	if wide {
		titleWidth = (s.Width - besideTitle - idWidth) * 2 / 3 // the rest goes to the verdict
		columns = []column{{title: text.Pad("Title", titleWidth)}, {title: text.Pad("ID", idWidth)}}
	}
	var rows [][]cell
	for _, c := range list {
		title, id := cell{text: text.Shorten(text.Flatten(c.Name()), titleWidth)}, cell{c.ID, dim}
		steps, day, size, tone := cell{text: c.StepText()}, cell{text: c.Day()}, cell{text: text.Size(c.Bytes)}, verdictStyles[c.Class()]
		if wide {
			rows = append(rows, []cell{title, id, steps, day, size, {c.verdictAndReasons(), tone}})
		} else {
			rows = append(rows, []cell{title, steps, day, size, {c.Verdict(), tone}}, []cell{id, {}, {}, {}, {c.Reasons(), dim}})
		}
	}
	s.table(append(columns, column{title: "Steps", right: true}, column{title: "Last active"},
		column{title: "  Size", right: true}, column{title: "Verdict", overflow: wrapCell}), rows)
}

func (s terminalSheet) findings(v cleanupView) {
	if !s.verbose {
		return
	}
	for _, group := range groupBy(v.Listed, func(f cleanup.Finding) string { return v.within(f.Repository, "") }) {
		s.heading("Findings")
		s.say(bold, strings.TrimSuffix(v.within(group[0].Repository, ""), ": "))
		s.screen.findings(mapSlice(group, func(f cleanup.Finding) finding.Finding { return f.Finding }), true)
	}
}
