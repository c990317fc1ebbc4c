package report

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	source "github.com/yuin/goldmark/text"

	"agy-audit/internal/text"
)

// paragraphLead is what stands before a paragraph's first word: an indent, a bullet or a number.
var paragraphLead = regexp.MustCompile(`^[ >]*(?:(?:[-*+]|\d+[.)]) +)?`)

// markdown prints a page with its paragraphs filled to the screen's width. All
// else keeps its lines, since a break would change the meaning of an example.
func (s *screen) markdown(page string) {
	lines := strings.Split(strings.TrimSpace(page), "\n")
	blocks := textBlocks(strings.Join(lines, "\n"))
	for i := 0; i < len(lines); i++ {
		switch block := blocks[i]; {
		case block == nil:
			s.line(verbatim(lines[i]))
		case block.Kind() == ast.KindHeading:
			s.line(s.paint(bold, verbatim(lines[i])))
		default:
			lead, end := paragraphLead.FindString(lines[i]), i+block.Lines().Len()
			s.paragraph(lead, plain, strings.TrimPrefix(strings.Join(lines[i:end], " "), lead))
			i = end - 1
		}
	}
}

// textBlocks finds the headings and paragraphs of a page, by the index of their first line.
func textBlocks(page string) map[int]ast.Node {
	blocks := map[int]ast.Node{}
	document := goldmark.DefaultParser().Parse(source.NewReader([]byte(page)))
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		kind := node.Kind()
		if entering && (kind == ast.KindHeading || kind == ast.KindParagraph || kind == ast.KindTextBlock) && node.Lines().Len() > 0 {
			if start := node.Lines().At(0).Start; !strings.HasPrefix(page[start:], "|") { // a table keeps its lines
				blocks[strings.Count(page[:start], "\n")] = node
			}
		}
		return ast.WalkContinue, nil
	})
	return blocks
}

func verbatim(line string) string {
	return text.Safe(strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "    "))
}
