package report

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"agy-audit/internal/text"
	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

// fileRow is a row of short cells that ends in a path and a remark on it.
type fileRow struct {
	cells              []cell
	lead, path, remark string
}

// fileTable keeps every path whole: one that does not fit beside its cells goes below them.
func (s *screen) fileTable(columns []column, rows []fileRow) {
	room := s.Width
	for i, c := range columns {
		width := text.Width(c.title)
		for _, row := range rows {
			if row.cells != nil {
				width = max(width, text.Width(row.cells[i].text))
			}
		}
		room -= width + len(gutter)
	}
	var lines [][]string
	for _, row := range rows {
		cells := make([][]string, len(columns))
		for i, c := range row.cells {
			cells[i] = []string{s.paint(c.style, text.Safe(c.text))}
		}
		lines = append(lines, sideBySide(append(cells, s.pathAndRemark(row, room))...)...)
	}
	s.grid(append(slices.Clip(columns), column{title: "File"}), lines)
}

func (s *screen) pathAndRemark(row fileRow, room int) []string {
	path, remark := s.location(finding.Place{Path: row.path}), text.Safe(row.remark)
	if row.path == "" {
		return []string{s.paint(dim, remark)}
	}
	lines := []string{s.paint(dim, row.lead) + s.paint(cyan, path)}
	path = row.lead + path
	switch {
	case remark == "":
	case text.Width(path+gutter+remark) <= room:
		lines[0] += gutter + s.paint(dim, remark)
	default:
		lines = append(lines, s.hang(gutter, dim, row.remark, max(room, minColumn))...)
	}
	if text.Width(path) > room {
		return slices.Insert(lines, 0, "")
	}
	return lines
}

// printEntries lists a context's files in groups by fate.
func (c Contexts) printEntries(s *screen, context facts.Context) {
	var rows []fileRow
	for i, group := range groupEntries(context.Entries) {
		if i > 0 {
			rows = append(rows, fileRow{})
		}
		entries, rest := fold(group.entries, group.most, c.Verbose || group.most == 0)
		for _, entry := range entries {
			rows = append(rows, entryRows(entry, context)...)
		}
		if rest > 0 {
			rows = append(rows, fileRow{remark: moreFiles(rest)})
		}
	}
	s.fileTable([]column{{title: "Fate"}, {title: "Trigger"}, {title: "Tokens", right: true}}, rows)
}

// entryRows gives a file, and under it those that it inlines. Their tokens are part of its own.
func entryRows(entry facts.Entry, context facts.Context) []fileRow {
	cells := []cell{fateCells[entry.Fate], {triggerWord(entry), plain}, {roughTokens(entry.Bytes, context), plain}}
	rows := []fileRow{{cells: cells, path: entry.Path, remark: entryRemark(entry, context)}}
	for _, file := range entry.Includes {
		row := fileRow{lead: "└ ", path: file.Path, cells: []cell{fateCells[file.Fate], {"include", plain}, {roughTokens(file.Bytes, context), dim}}}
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
