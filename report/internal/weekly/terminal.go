package weekly

import (
	"io"
	"math"
	"slices"
	"strings"

	"agy-audit/internal/cleanup"
	"agy-audit/internal/text"
	"agy-audit/report/internal/terminal"
	"agy-audit/report/internal/view"
)

// WriteTable writes a report for a terminal.
func WriteTable(w io.Writer, screen *terminal.Screen, r *cleanup.Report, verbose bool) error {
	const allItems = math.MaxInt32 - 1
	screen.WholeCommands = true
	s := terminalSheet{Screen: screen, verbose: verbose}
	layout := layout{summary: summarize(r), sheet: s, few: 3, many: 10, files: 3}
	if verbose {
		layout.few, layout.many, layout.files = allItems, allItems, allItems
	}
	if !layout.Several() {
		layout.fromDir = s.FromDir
	}
	s.Paragraph("", view.Strong, layout.Title())
	layout.write()
	if !verbose {
		s.Blank()
		s.Paragraph("", view.Faint, "--verbose lists everything; --output html=report.html writes a page to explore.")
	}
	return s.Flush(w)
}

// terminalSheet prints a cleanup report on a screen.
type terminalSheet struct {
	*terminal.Screen
	verbose bool
}

// oneLineWidth is the least at which a conversation's title and ID fit side by side.
const oneLineWidth = 120

func (s terminalSheet) heading(title string) {
	s.Blank()
	title = text.Shorten(strings.ToUpper(title), s.Width)
	s.Line(s.Paint(view.Strong, title) + " " + s.Paint(view.Faint, strings.Repeat("─", max(0, s.Width-text.Width(title)-1))))
}

func (s terminalSheet) subheading(title string, remark view.Cell) {
	s.Blank()
	title, remark.Text = text.Line(title), text.Line(remark.Text)
	if space := s.Width - text.Width(title+remark.Text); space > 1 {
		s.Line(s.Paint(view.Strong, title) + strings.Repeat(" ", space) + s.Paint(remark.Tone, remark.Text))
		return
	}
	s.prose("", view.Strong, title)
	s.say(remark.Tone, remark.Text)
}

func (s terminalSheet) say(tone view.Tone, words string) { s.prose("", tone, words) }

func (s terminalSheet) item(item listItem) {
	s.prose("- ", view.Plain, item.sentence())
	for _, place := range item.Places {
		if place != "" {
			s.Line(terminal.SlideLeft("  "+s.Paint(view.Path, text.Safe(place)), s.Width))
		}
	}
	s.prose("  ", view.Faint, item.Hint)
}

// prose is a paragraph in which a path too long for a line gets one of its own, so that it can be copied.
func (s terminalSheet) prose(lead string, tone view.Tone, sentences string) {
	if len(text.SplitCommands(sentences)) > 1 {
		s.Paragraph(lead, tone, sentences)
		return
	}
	indent := strings.Repeat(" ", len(lead))
	for words := strings.Fields(sentences); len(words) > 0; lead = indent {
		n := slices.IndexFunc(words, func(word string) bool { return text.Width(lead+word) > s.Width && strings.Contains(word, "/") })
		switch n {
		case 0:
			s.Line(terminal.SlideLeft(lead+s.Paint(tone, text.Safe(words[0])), s.Width))
			words = words[1:]
			continue
		case -1:
			n = len(words)
		}
		s.Paragraph(lead, tone, strings.Join(words[:n], " "))
		words = words[n:]
	}
}

func (s terminalSheet) table(columns []terminal.Column, rows [][]view.Cell) {
	for i := range columns {
		columns[i].Title = strings.ToUpper(columns[i].Title)
	}
	s.Table(columns, rows)
}

func (s terminalSheet) meter(tone view.Tone, used, limit int) {
	s.Line(s.Bar(tone, used, limit, s.Width))
}

var verdictTones = map[string]view.Tone{"removable": view.Good, "kept": view.Caution, "other": view.Faint}

// conversations gives each one line on a wide screen, and else two. Its padded
// headings line up the tables of all workspaces.
func (s terminalSheet) conversations(list []conversationRow) {
	const idWidth, besideTitle = 36, 44
	wide := s.Width >= oneLineWidth
	titleWidth := max(s.Width-besideTitle, idWidth)
	columns := []terminal.Column{{Title: text.Pad("Title and ID", titleWidth)}}
	if wide {
		titleWidth = (s.Width - besideTitle - idWidth) * 2 / 3 // the rest goes to the verdict
		columns = []terminal.Column{{Title: text.Pad("Title", titleWidth)}, {Title: text.Pad("ID", idWidth)}}
	}
	var rows [][]view.Cell
	for _, c := range list {
		title, id := view.Cell{Text: text.Shorten(text.Flatten(c.Name()), titleWidth)}, view.Faint.Cell(c.ID)
		steps, day, size, tone := view.Cell{Text: c.steps().Text()}, view.Cell{Text: c.Day()}, view.Cell{Text: text.Size(c.Bytes)}, verdictTones[c.Class()]
		if wide {
			rows = append(rows, []view.Cell{title, id, steps, day, size, tone.Cell(c.verdictAndReasons())})
		} else {
			rows = append(rows, []view.Cell{title, steps, day, size, tone.Cell(c.Verdict())}, []view.Cell{id, {}, {}, {}, view.Faint.Cell(c.Reasons())})
		}
	}
	s.table(append(columns, terminal.Column{Title: "Steps", Right: true}, terminal.Column{Title: "Last active"},
		terminal.Column{Title: "  Size", Right: true}, terminal.Column{Title: "Verdict", Overflow: terminal.WrapCell}), rows)
}

func (s terminalSheet) findings(v summary) {
	if !s.verbose {
		return
	}
	for _, group := range view.GroupBy(v.Listed, func(f cleanup.Finding) string { return v.within(f.Repository, "") }) {
		s.heading("Findings")
		s.say(view.Strong, strings.TrimSuffix(v.within(group[0].Repository, ""), ": "))
		s.Findings(plainFindings(group), true)
	}
}
