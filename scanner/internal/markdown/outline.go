package markdown

import (
	"slices"
	"sort"
	"strings"

	"github.com/yuin/goldmark/ast"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/facts"
)

// lineTable holds a text's lines, and the offset at which each starts. The last offset is the text's end.
type lineTable struct {
	lines  []string
	starts []int
}

func newLineTable(text string) lineTable {
	t := lineTable{lines: slices.Collect(strings.Lines(text)), starts: []int{0}}
	for i, line := range t.lines {
		t.starts = append(t.starts, t.starts[i]+len(line))
	}
	return t
}

func (t lineTable) lineAt(offset int) int { return sort.SearchInts(t.starts, offset+1) }

// part spans from a line to the last before next that is not blank.
func (t lineTable) part(kind string, line, next int) facts.Part {
	end := max(line, next-1)
	for end > line && strings.TrimSpace(t.lines[end-1]) == "" {
		end--
	}
	return facts.Part{Kind: kind, Line: line, EndLine: end, Bytes: t.starts[end] - t.starts[line-1]}
}

// Parts lists the sections, the list items at any depth, and the other blocks outside lists.
func (d *Document) Parts() []facts.Part {
	t := newLineTable(d.Text)
	return d.partsIn(d.Root(), t, len(t.lines)+1)
}

func (d *Document) partsIn(parent ast.Node, t lineTable, end int) (parts []facts.Part) {
	var nodes []ast.Node
	var lines []int
	for node := parent.FirstChild(); node != nil && node.Type() == ast.TypeBlock; node = node.NextSibling() {
		start := node.Pos()
		if node.Kind() == ast.KindHeading && node.Lines().Len() > 0 { // an underlined one opens at its second line
			start = node.Lines().At(0).Start
		}
		if start >= 0 {
			nodes, lines = append(nodes, node), append(lines, min(t.lineAt(start), len(t.lines)))
		}
	}
	lines = append(lines, end)
	for i, node := range nodes {
		switch heading, _ := node.(*ast.Heading); {
		case node.Kind() == ast.KindList:
			parts = append(parts, d.partsIn(node, t, lines[i+1])...)
		case node.Kind() == ast.KindListItem:
			parts = append(append(parts, t.part("item", lines[i], lines[i+1])), d.partsIn(node, t, lines[i+1])...)
		case parent.Kind() == ast.KindListItem:
		case heading != nil:
			next := i + 1
			for next < len(nodes) && !endsSection(nodes[next], heading.Level) {
				next++
			}
			section, title := t.part("section", lines[i], lines[next]), Extent(node)
			section.Level, section.Title = heading.Level, strings.Join(strings.Fields(d.Text[title.Start:title.End]), " ")
			parts = append(parts, section)
		case node.Kind() == ast.KindParagraph || node.Kind() == ast.KindLinkReferenceDefinition:
			parts = append(parts, t.part("paragraph", lines[i], lines[i+1]))
		default:
			parts = append(parts, t.part("block", lines[i], lines[i+1]))
		}
	}
	return parts
}

func endsSection(node ast.Node, level int) bool {
	heading, ok := node.(*ast.Heading)
	return ok && heading.Level <= level
}

// Breaks lists where the text could be parted in two: at each heading but its first line and, where headings
// are far apart, at blocks and lines between them. Nothing is parted inside code or a list item.
func (d *Document) Breaks() (breaks []facts.Break) {
	const spacing = 1000
	t, parts := newLineTable(d.Text), d.Parts()
	if len(parts) == 0 {
		return nil
	}
	last := t.part("", 1, len(t.lines)+1).EndLine
	rest := func(line int) int { return t.starts[last] - t.starts[line-1] }
	previous, held, finely := parts[0].Line, 0, false
	for i, part := range parts {
		if i == 0 || part.Kind == "section" {
			finely = lacksHeadings(parts, i, rest)
		}
		for line := part.Line; line > held && (line == part.Line || part.Kind == "paragraph" && line <= part.EndLine); line++ {
			if i > 0 && part.Kind == "section" || finely && rest(previous)-rest(line) >= spacing {
				breaks, previous = append(breaks, facts.Break{Line: line, Through: last, Bytes: rest(line)}), line
				if line == part.Line && part.EndLine == last {
					breaks[len(breaks)-1].Through = 0
				}
			}
		}
		if part.Kind != "section" {
			held = max(held, part.EndLine)
		}
	}
	return breaks
}

// lacksHeadings says whether the next heading after a part is far off, or the text has none but its title.
func lacksHeadings(parts []facts.Part, i int, rest func(line int) int) bool {
	const farApart = 8000
	next := slices.IndexFunc(parts[i+1:], func(p facts.Part) bool { return p.Kind == "section" })
	if next < 0 {
		return i == 0 || rest(parts[i].Line) > farApart
	}
	return rest(parts[i].Line)-rest(parts[i+1+next].Line) > farApart
}

// anyTarget matches an inline link, a definition with its label, or an HTML attribute. The last group that matched is the target.
var anyTarget = lazy.Regexp(`\]\([ \t]*(?:<([^<>\n]+)>|((?:[^\s()]|\([^\s()]*\))+))|` +
	`(?m:^) {0,3}\[([^\]^\n][^\]\n]*)\]:[ \t]*(?:<([^<>\n]+)>|(\S+))|<[a-z]+ [^<>\n]*?\b(?:src|href)="([^"\n]+)"`)

// Links finds the targets outside code and comments. text is the document as it was written.
func (d *Document) Links(text string) (links []facts.Link) {
	const labelGroup = 3
	t, quoted := newLineTable(text), d.quoted()
	var definitions []Range // the parser keeps them verbatim, as it does code
	d.Blocks(func(block ast.Node) {
		if block.Kind() == ast.KindLinkReferenceDefinition {
			definitions = append(definitions, Extent(block))
		}
	})
	add := func(start, end int, defines string) {
		if at := d.Plain(start); at >= d.BodyStart && (!holds(quoted, at) || holds(definitions, at)) {
			line := t.lineAt(start)
			links = append(links, facts.Link{Span: facts.Span{Line: line, Column: 1 + Columns(text[t.starts[line-1]:start])}, Target: text[start:end], Defines: defines})
		}
	}
	for _, match := range anyTarget().FindAllStringSubmatchIndex(text, -1) {
		label := text[max(0, match[2*labelGroup]):max(0, match[2*labelGroup+1])]
		for match[len(match)-1] < 0 {
			match = match[:len(match)-2]
		}
		add(match[len(match)-2], match[len(match)-1], label)
	}
	for _, directive := range d.Directives() {
		if !directive.Linked {
			add(directive.Start+1, directive.End, "")
		}
	}
	return links
}
