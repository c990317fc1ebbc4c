package terminal

import (
	"errors"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"agy-audit/internal/text"
	"agy-audit/report/internal/view"
)

const (
	// Gutter parts two columns.
	Gutter = "  "
	// MinColumn is the least that a column is narrowed to.
	MinColumn = 12
)

// Overflow says what becomes of a cell that is wider than its column can be.
type Overflow int

// The kinds of overflow.
const (
	KeepWhole Overflow = iota // the column is never narrowed
	WrapCell
	ShortenCell
)

// Column is one column of a table. A table whose columns have no titles has no heading.
type Column struct {
	Title    string
	Right    bool
	Overflow Overflow
}

// Table prints rows without borders. To fit the screen it narrows the columns
// that allow it, the widest first.
func (s *Screen) Table(columns []Column, rows [][]view.Cell) {
	widths := fitColumns(columns, rows, s.Width)
	var lines [][]string
	for _, row := range rows {
		cells := make([][]string, len(columns))
		for i, c := range row {
			cells[i] = view.Map(columns[i].fit(c.Text, widths[i]), func(line string) string { return s.Paint(c.Tone, line) })
		}
		lines = append(lines, SideBySide(cells...)...)
	}
	s.Grid(columns, lines)
}

func (c Column) fit(words string, width int) []string {
	switch c.Overflow {
	case WrapCell:
		return text.Wrap(words, width)
	case ShortenCell:
		return []string{text.Shorten(text.Flatten(words), width)}
	default:
		return []string{text.Safe(words)}
	}
}

func fitColumns(columns []Column, rows [][]view.Cell, room int) []int {
	widths := make([]int, len(columns))
	excess := len(Gutter)*(len(columns)-1) - room
	for i, c := range columns {
		widths[i] = text.Width(c.Title)
		for _, row := range rows {
			if i < len(row) {
				widths[i] = max(widths[i], min(text.Width(text.Safe(row[i].Text)), room))
			}
		}
		excess += widths[i]
	}
	for ; excess > 0; excess-- {
		widest := -1
		for i, c := range columns {
			yields := c.Overflow != KeepWhole && widths[i] > max(MinColumn, text.Width(c.Title))
			if yields && (widest < 0 || widths[i] > widths[widest]) {
				widest = i
			}
		}
		if widest < 0 {
			break
		}
		widths[widest]--
	}
	return widths
}

// SideBySide turns cells of several lines each into lines of one-line cells.
func SideBySide(cells ...[]string) [][]string {
	lines := [][]string{make([]string, len(cells))}
	for i, cell := range cells {
		for n, line := range cell {
			if n == len(lines) {
				lines = append(lines, make([]string, len(cells)))
			}
			lines[n][i] = line
		}
	}
	return lines
}

// Grid aligns lines of cells that are already safe, wrapped and coloured.
func (s *Screen) Grid(columns []Column, lines [][]string) {
	titles, aligns := make([]string, len(columns)), make([]tw.Align, len(columns))
	for i, c := range columns {
		titles[i], aligns[i] = s.Paint(view.Faint, c.Title), tw.AlignLeft
		if c.Right {
			aligns[i] = tw.AlignRight
		}
	}
	if slices.ContainsFunc(columns, func(c Column) bool { return c.Title != "" }) {
		lines = slices.Insert(lines, 0, titles)
	}
	var out strings.Builder
	table := tablewriter.NewTable(&out,
		tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{
			Borders:  tw.BorderNone,
			Settings: tw.Settings{Separators: tw.SeparatorsNone, Lines: tw.LinesNone},
		})),
		tablewriter.WithPadding(tw.Padding{Right: Gutter, Overwrite: true}),
		tablewriter.WithRowAlignmentConfig(tw.CellAlignment{PerColumn: aligns}),
		tablewriter.WithRowAutoWrap(tw.WrapNone),
		tablewriter.WithTrimSpace(tw.Off),
		tablewriter.WithTrimLine(tw.Off),
	)
	s.err = errors.Join(s.err, table.Bulk(lines), table.Render())
	for line := range strings.Lines(out.String()) {
		s.Line(SlideLeft(trimPadding(line), s.Width))
	}
}

// trimPadding drops the end of a table's line: spaces, and the colour reset that tablewriter puts after them.
func trimPadding(line string) string {
	for {
		trimmed, found := strings.CutSuffix(strings.TrimRight(line, " \n"), " "+resetColor)
		if line = trimmed; !found {
			return line
		}
	}
}

// SlideLeft gives up a line's indent as far as that makes it fit, since a path is never broken.
func SlideLeft(line string, width int) string {
	excess := text.Width(line) - width
	if indent := len(line) - len(strings.TrimLeft(line, " ")); excess > 0 && excess <= indent {
		return line[excess:]
	}
	return line
}
