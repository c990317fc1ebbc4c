package report

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"agy-audit/internal/text"
	"agy-audit/scanner/facts"
)

var unreadCell = cell{"unread", dim}

// gridRow is one file's fate with each agent.
type gridRow struct {
	fileRow
	alwaysOn bool
	// folder is where the file's siblings are: for a skill, the folder of skills.
	folder string
}

// printGrid compares the agents, file by file.
func (c Contexts) printGrid(s *screen, contexts []facts.Context) {
	const most = 20
	rows, rest := fold(c.foldSiblings(gridRows(contexts)), most, c.Verbose)
	if len(rows) == 0 {
		return
	}
	if rest > 0 {
		rows = append(rows, moreRow(rest))
	}
	var columns []column
	for _, context := range contexts {
		columns = append(columns, column{title: context.Agent})
	}
	s.blank()
	s.paragraph("", bold, "What each agent gets")
	s.blank()
	s.fileTable(columns, rows)
	s.blank()
	s.paragraph("", dim, `"agy-audit context --agent `+contexts[1].Agent+`" shows another agent in full.`)
}

// gridRows puts first what any agent has always on.
func gridRows(contexts []facts.Context) []*gridRow {
	byPath := map[string]*gridRow{}
	for i, context := range contexts {
		for _, entry := range context.Entries {
			row := byPath[entry.Path]
			if row == nil {
				row = &gridRow{fileRow: fileRow{path: entry.Path, cells: slices.Repeat([]cell{unreadCell}, len(contexts))}}
				row.folder = path.Dir(strings.TrimSuffix(entry.Path, "/SKILL.md"))
				byPath[entry.Path] = row
			}
			row.cells[i], row.alwaysOn = gridCell(entry.Fate), row.alwaysOn || entry.Activation == facts.Always
		}
	}
	return slices.SortedFunc(maps.Values(byPath), func(a, b *gridRow) int {
		if a.alwaysOn != b.alwaysOn {
			return map[bool]int{true: -1, false: 1}[a.alwaysOn]
		}
		return cmp.Compare(a.path, b.path)
	})
}

func gridCell(fate facts.Fate) cell {
	switch fate {
	case facts.FateLoaded:
		return cell{"whole", green}
	case facts.FateIgnored, facts.FateBelow:
		return unreadCell
	default:
		return fateCells[fate]
	}
}

// foldSiblings makes one row of the many files in a folder that share their fates.
func (c Contexts) foldSiblings(rows []*gridRow) (folded []fileRow) {
	const many = 4
	for len(rows) > 0 {
		first, alike := rows[0], 1
		for alike < len(rows) && !first.alwaysOn && rows[alike].folder == first.folder && slices.Equal(rows[alike].cells, first.cells) {
			alike++
		}
		row := first.fileRow
		if alike >= many && !c.Verbose {
			row.path, row.remark = first.folder+"/", text.Count(alike, "file")
		} else {
			alike = 1
		}
		folded, rows = append(folded, row), rows[alike:]
	}
	return folded
}
