package contexts

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"agy-audit/internal/text"
	"agy-audit/policies/finding"
	"agy-audit/report/internal/terminal"
	"agy-audit/report/internal/view"
	"agy-audit/scanner/facts"
)

var unreadCell = view.Faint.Cell("unread")

// gridRow is one file's fate with each agent.
type gridRow struct {
	path  string
	cells []view.Cell
	// loads is true when some agent gets the file without asking for it.
	loads bool
	// files is how many files the row stands for, when its path is their folder.
	files int
}

// gridLine is a row as it is printed.
type gridLine struct {
	label view.Cell
	cells []view.Cell
}

// printGrid compares the agents, file by file.
func (c Table) printGrid(s *terminal.Screen, contexts []facts.Context) {
	const most = 24
	rows := gridRows(contexts)
	if !c.Verbose {
		rows = foldSiblings(rows)
	}
	rows, rest := view.Fold(rows, most, c.Verbose)
	head, total := gridLine{label: view.Faint.Cell("File")}, gridLine{label: view.Strong.Cell("Always on")}
	for _, context := range contexts {
		head.cells, total.cells = append(head.cells, view.Faint.Cell(context.Agent)), append(total.cells, view.Strong.Cell(text.Size(loadedBytes(context))))
	}
	lines := []gridLine{head}
	for _, row := range rows {
		label := s.Location(finding.Place{Path: row.path})
		if row.files > 0 {
			label += " (" + text.Number(row.files) + ")"
		}
		lines = append(lines, gridLine{view.Path.Cell(label), row.cells})
	}
	if rest > 0 {
		lines = append(lines, gridLine{label: view.Faint.Cell(view.MoreListed(rest))})
	}
	title := "What each agent gets"
	if c.File != "" {
		title += " when working on " + c.File
	}
	s.Blank()
	s.Paragraph("", view.Strong, title)
	bands(s, append(lines, total))
}

// bands prints the columns side by side, as many at a time as the screen holds. A label
// is never broken: one that does not fit beside its cells stands above them.
func bands(s *terminal.Screen, lines []gridLine) {
	widths := make([]int, len(lines[0].cells))
	for _, line := range lines {
		for i, c := range line.cells {
			widths[i] = max(widths[i], text.Width(terminal.Gutter+c.Text))
		}
	}
	for from, to := 0, 0; from < len(widths); from = to {
		room := s.Width
		for ; to < len(widths) && (to == from || widths[to] <= room); to++ {
			room -= widths[to]
		}
		s.Blank()
		band(s, lines, widths, from, to, room)
	}
}

func band(s *terminal.Screen, lines []gridLine, widths []int, from, to, room int) {
	indent := 0
	for _, line := range lines {
		if width := text.Width(line.label.Text); width <= room && line.cells != nil {
			indent = max(indent, width)
		}
	}
	pad := func(c view.Cell, width int) string { return text.Pad(s.Paint(c.Tone, c.Text), width) }
	for _, line := range lines {
		if text.Width(line.label.Text) > indent || line.cells == nil {
			s.Line(pad(line.label, 0))
			line.label = view.Cell{}
		}
		if line.cells == nil {
			continue
		}
		printed := []string{pad(line.label, indent)}
		for i := from; i < to; i++ {
			printed = append(printed, pad(line.cells[i], widths[i]-len(terminal.Gutter)))
		}
		s.Line(strings.Join(printed, terminal.Gutter))
	}
}

// loadedBytes is what reaches the model on every turn, after cuts and demotion.
func loadedBytes(context facts.Context) (bytes int) {
	for _, entry := range context.Entries {
		if entry.Activation == facts.Always && entry.Fate != facts.FateDemoted {
			bytes += entry.Bytes
		}
	}
	return bytes
}

// gridRows puts first what any agent loads.
func gridRows(contexts []facts.Context) []*gridRow {
	byPath := map[string]*gridRow{}
	set := func(agent int, path string, fate facts.Fate) {
		if byPath[path] == nil {
			byPath[path] = &gridRow{path: path, cells: slices.Repeat([]view.Cell{unreadCell}, len(contexts))}
		}
		row := byPath[path]
		// A file can reach an agent both on its own and inlined in another.
		if slices.Index(gridCells, gridCell(fate)) < slices.Index(gridCells, row.cells[agent]) {
			row.cells[agent] = gridCell(fate)
		}
		row.loads = row.loads || fate == facts.FateLoaded || fate == facts.FateCut || fate == facts.FateDemoted
	}
	for i, context := range contexts {
		for _, entry := range context.Entries {
			set(i, entry.Path, entry.Fate)
			for _, file := range entry.Includes {
				set(i, file.Path, file.Fate)
			}
		}
	}
	return slices.SortedFunc(maps.Values(byPath), func(a, b *gridRow) int {
		return cmp.Or(view.TrueFirst(a.loads, b.loads), view.TrueFirst(!a.inFolder(), !b.inFolder()), cmp.Compare(a.folder(), b.folder()), cmp.Compare(a.path, b.path))
	})
}

func (r *gridRow) inFolder() bool { return r.folder() != "." }

// folder is where the file's siblings are: for a skill, the folder of skills.
func (r *gridRow) folder() string { return path.Dir(strings.TrimSuffix(r.path, "/SKILL.md")) }

// gridCells are in order, from the most that an agent can get of a file.
var gridCells = []view.Cell{
	view.Good.Cell("whole"), fateCells[facts.FateCut], fateCells[facts.FateDemoted],
	fateCells[facts.FateOnDemand], fateCells[facts.FateMayLoad], unreadCell,
}

func gridCell(fate facts.Fate) view.Cell {
	switch fate {
	case facts.FateLoaded:
		return gridCells[0]
	case facts.FateIgnored, facts.FateBelow:
		return unreadCell
	default:
		return fateCells[fate]
	}
}

// foldSiblings makes one row of the many files in a folder that share their fates.
// A file that is cut or demoted keeps its own.
func foldSiblings(rows []*gridRow) (folded []*gridRow) {
	const many = 4
	key := func(row *gridRow) string { return fmt.Sprint(row.folder(), "\n", row.cells) }
	alike, done := map[string]int{}, map[string]bool{}
	for _, row := range rows {
		alike[key(row)]++
	}
	for _, row := range rows {
		harmed := slices.ContainsFunc(row.cells, func(c view.Cell) bool { return c.Tone == view.Bad })
		switch k := key(row); {
		case alike[k] < many || harmed || !row.inFolder():
			folded = append(folded, row)
		case !done[k]:
			done[k], folded = true, append(folded, &gridRow{path: row.folder() + "/", cells: row.cells, files: alike[k]})
		}
	}
	return folded
}
