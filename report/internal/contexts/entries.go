package contexts

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"agy-audit/internal/text"
	"agy-audit/policies/finding"
	"agy-audit/report/internal/terminal"
	"agy-audit/report/internal/view"
	"agy-audit/scanner/facts"
)

// fileRow is a row of short cells that ends in a path and a remark on it.
type fileRow struct {
	cells              []view.Cell
	lead, path, remark string
}

// fileTable keeps every path whole: one that does not fit beside its cells goes below them.
func fileTable(s *terminal.Screen, columns []terminal.Column, rows []fileRow) {
	room := s.Width
	for i, c := range columns {
		width := text.Width(c.Title)
		for _, row := range rows {
			if row.cells != nil {
				width = max(width, text.Width(row.cells[i].Text))
			}
		}
		room -= width + len(terminal.Gutter)
	}
	var lines [][]string
	for _, row := range rows {
		cells := make([][]string, len(columns))
		for i, c := range row.cells {
			cells[i] = []string{s.Paint(c.Tone, text.Safe(c.Text))}
		}
		lines = append(lines, terminal.SideBySide(append(cells, pathAndRemark(s, row, room))...)...)
	}
	s.Grid(append(slices.Clip(columns), terminal.Column{Title: "File"}), lines)
}

func pathAndRemark(s *terminal.Screen, row fileRow, room int) []string {
	path, remark := s.Location(finding.Place{Path: row.path}), text.Safe(row.remark)
	if row.path == "" {
		return []string{s.Paint(view.Faint, remark)}
	}
	lines := []string{s.Paint(view.Faint, row.lead) + s.Paint(view.Path, path)}
	path = row.lead + path
	switch {
	case remark == "":
	case text.Width(path+terminal.Gutter+remark) <= room:
		lines[0] += terminal.Gutter + s.Paint(view.Faint, remark)
	default:
		lines = append(lines, s.Hang(terminal.Gutter, view.Faint, row.remark, max(room, terminal.MinColumn))...)
	}
	if text.Width(path) > room {
		return slices.Insert(lines, 0, "")
	}
	return lines
}

// printEntries lists a context's files in groups by fate.
func (c Table) printEntries(s *terminal.Screen, context facts.Context) {
	var rows []fileRow
	for i, group := range groupEntries(context.Entries) {
		if i > 0 {
			rows = append(rows, fileRow{})
		}
		entries, rest := view.Fold(group.entries, group.most, c.Verbose || group.most == 0)
		for _, entry := range entries {
			rows = append(rows, entryRows(entry, context)...)
		}
		if rest > 0 {
			rows = append(rows, fileRow{remark: view.MoreListed(rest)})
		}
	}
	fileTable(s, []terminal.Column{{Title: "Fate"}, {Title: "Trigger"}, {Title: "Tokens", Right: true}}, rows)
}

// entryRows gives a file, and under it those that it inlines. Their tokens are part of its own.
func entryRows(entry facts.Entry, context facts.Context) []fileRow {
	cells := []view.Cell{fateCells[entry.Fate], view.Plain.Cell(triggerWord(entry)), view.Plain.Cell(roughTokens(entry.Bytes, context))}
	rows := []fileRow{{cells: cells, path: entry.Path, remark: entryRemark(entry, context)}}
	for _, file := range entry.Includes {
		row := fileRow{lead: "└ ", path: file.Path, cells: []view.Cell{fateCells[file.Fate], view.Plain.Cell("include"), view.Faint.Cell(roughTokens(file.Bytes, context))}}
		if file.Fate == facts.FateIgnored {
			row.remark = "after the cut"
		}
		rows = append(rows, row)
	}
	return rows
}

// entryGroup is the entries with one kind of fate.
type entryGroup struct {
	entries []facts.Entry
	// most is how many rows show before the rest is folded; zero shows all.
	most int
}

func groupEntries(entries []facts.Entry) []entryGroup {
	const alwaysOn, forFile, onDemand, mayLoad, below, ignored = 0, 1, 2, 3, 4, 5
	groups := []entryGroup{onDemand: {most: 20}, mayLoad: {most: 8}, below: {most: 8}, ignored: {most: 20}}
	byFate := map[facts.Fate]int{facts.FateOnDemand: onDemand, facts.FateMayLoad: mayLoad, facts.FateBelow: below, facts.FateIgnored: ignored}
	for _, entry := range entries {
		i := byFate[entry.Fate]
		if entry.ForFile {
			i = forFile
		}
		groups[i].entries = append(groups[i].entries, entry)
	}
	slices.SortStableFunc(groups[alwaysOn].entries, func(a, b facts.Entry) int { return cmp.Compare(b.Bytes, a.Bytes) })
	// Skills are many, so the rules go first.
	slices.SortStableFunc(groups[onDemand].entries, func(a, b facts.Entry) int { return cmp.Compare(a.Kind, b.Kind) })
	return slices.DeleteFunc(groups, func(group entryGroup) bool { return group.entries == nil })
}

func triggerWord(entry facts.Entry) string {
	switch {
	case entry.Kind == facts.KindSkill, entry.Kind == facts.KindWorkflow, entry.Kind == facts.KindKnowledge:
		return string(entry.Kind)
	case entry.Kind == facts.KindAutoMemory:
		return "memory"
	case entry.Kind == facts.KindInstructions && entry.Activation == facts.OnDemand, entry.Fate == facts.FateBelow:
		return "folder"
	}
	words := map[facts.Activation]string{facts.Always: "always", facts.OnGlob: "glob", facts.OnDemand: "model", facts.Manual: "manual"}
	return cmp.Or(words[entry.Activation], "-")
}

func entryRemark(entry facts.Entry, context facts.Context) string {
	remark := strings.TrimPrefix(strings.TrimPrefix(entry.Why, "it has "), "it is ")
	switch {
	case entry.Fate == facts.FateDemoted:
		return "only a pointer to it loads"
	case entry.LostBytes > 0:
		return "cut at line " + strconv.Itoa(entry.CutLine) + ", " + roughTokens(entry.LostBytes, context) + " lost"
	case entry.CutLine > 0:
		return strings.TrimPrefix(remark+"; may be cut at line "+strconv.Itoa(entry.CutLine), "; ")
	}
	return remark
}
