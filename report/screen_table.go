package report

import (
	"errors"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"agy-audit/internal/text"
)

const (
	gutter = "  "
	// minColumn is the least that a column is narrowed to.
	minColumn = 12
)

// overflow says what becomes of a cell that is wider than its column can be.
type overflow int

const (
	keepWhole overflow = iota // the column is never narrowed
	wrapCell
	shortenCell
)

// column is one column of a table. A table whose columns have no titles has no heading.
type column struct {
	title    string
	right    bool
	overflow overflow
}

// cell holds any text; the table makes it safe.
type cell struct {
	text  string
	style style
}

// table prints rows without borders. To fit the screen it narrows the columns
// that allow it, the widest first.
func (s *screen) table(columns []column, rows [][]cell) {
	widths := fitColumns(columns, rows, s.Width)
	var lines [][]string
	for _, row := range rows {
		cells := make([][]string, len(columns))
		for i, c := range row {
			for _, line := range columns[i].fit(c.text, widths[i]) {
				cells[i] = append(cells[i], s.paint(c.style, line))
			}
		}
		lines = append(lines, sideBySide(cells...)...)
	}
	s.grid(columns, lines)
}

func (c column) fit(words string, width int) []string {
	switch c.overflow {
	case wrapCell:
		return text.Wrap(words, width)
	case shortenCell:
		return []string{text.Shorten(text.Flatten(words), width)}
	default:
		return []string{text.Safe(words)}
	}
}

func fitColumns(columns []column, rows [][]cell, room int) []int {
	widths := make([]int, len(columns))
	excess := len(gutter)*(len(columns)-1) - room
	for i, c := range columns {
		widths[i] = text.Width(c.title)
		for _, row := range rows {
			if i < len(row) {
				widths[i] = max(widths[i], min(text.Width(text.Safe(row[i].text)), room))
			}
		}
		excess += widths[i]
	}
	for ; excess > 0; excess-- {
		widest := -1
		for i, c := range columns {
			yields := c.overflow != keepWhole && widths[i] > max(minColumn, text.Width(c.title))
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

// sideBySide turns cells of several lines each into lines of one-line cells.
func sideBySide(cells ...[]string) [][]string {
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

// grid aligns lines of cells that are already safe, wrapped and coloured.
func (s *screen) grid(columns []column, lines [][]string) {
	titles, aligns := make([]string, len(columns)), make([]tw.Align, len(columns))
	for i, c := range columns {
		titles[i], aligns[i] = s.paint(dim, c.title), tw.AlignLeft
		if c.right {
			aligns[i] = tw.AlignRight
		}
	}
	if slices.ContainsFunc(columns, func(c column) bool { return c.title != "" }) {
		lines = slices.Insert(lines, 0, titles)
	}
	var out strings.Builder
	table := tablewriter.NewTable(&out,
		tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{
			Borders:  tw.BorderNone,
			Settings: tw.Settings{Separators: tw.SeparatorsNone, Lines: tw.LinesNone},
		})),
		tablewriter.WithPadding(tw.Padding{Right: gutter, Overwrite: true}),
		tablewriter.WithRowAlignmentConfig(tw.CellAlignment{PerColumn: aligns}),
		tablewriter.WithRowAutoWrap(tw.WrapNone),
		tablewriter.WithTrimSpace(tw.Off),
		tablewriter.WithTrimLine(tw.Off),
	)
	s.err = errors.Join(s.err, table.Bulk(lines), table.Render())
	for line := range strings.Lines(out.String()) {
		s.line(slideLeft(trimPadding(line), s.Width))
	}
}

// trimPadding drops the end of a table's line: spaces, and the colour reset that tablewriter puts after them.
func trimPadding(line string) string {
	for {
		trimmed, found := strings.CutSuffix(strings.TrimRight(line, " \n"), " "+resetStyle)
		if line = trimmed; !found {
			return line
		}
	}
}

// slideLeft gives up a line's indent as far as that makes it fit, since a path is never broken.
func slideLeft(line string, width int) string {
	excess := text.Width(line) - width
	if indent := len(line) - len(strings.TrimLeft(line, " ")); excess > 0 && excess <= indent {
		return line[excess:]
	}
	return line
}
