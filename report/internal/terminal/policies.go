package terminal

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	source "github.com/yuin/goldmark/text"

	"agy-audit/internal/lazy"
	"agy-audit/internal/text"
	"agy-audit/policies/finding"
	"agy-audit/report/internal/view"
)

// WriteCatalog lists policies, which come grouped by family.
func (s *Screen) WriteCatalog(w io.Writer, c []finding.Policy) error {
	var rows [][]view.Cell
	for i, policy := range c {
		if i == 0 || policy.Family != c[i-1].Family {
			rows = append(rows, []view.Cell{}, []view.Cell{view.Strong.Cell(policy.Family)})
		}
		rows = append(rows, []view.Cell{view.Plain.Cell("  " + policy.ID), view.SeverityTone(policy.Severity).Cell(string(policy.Severity)), view.Plain.Cell(policy.Title)})
	}
	s.Table([]Column{{}, {}, {Overflow: WrapCell}}, rows[min(1, len(rows)):])
	s.Blank()
	s.Paragraph("", view.Faint, text.Count(len(c), "policy")+`. To read about one, run "agy-audit explain ID".`)
	return s.Flush(w)
}

// WriteVerbatim writes a page with its own line ends.
func (s *Screen) WriteVerbatim(w io.Writer, page string) error {
	for line := range strings.Lines(page) {
		s.Line(verbatim(line))
	}
	return s.Flush(w)
}

// WriteManual writes a policy's page, fitted to the screen, and its settings.
func (s *Screen) WriteManual(w io.Writer, m finding.Policy) error {
	s.markdown(m.Doc)
	s.Blank()
	rows := [][]view.Cell{{view.Faint.Cell("Severity"), view.SeverityTone(m.Severity).Cell(string(m.Severity))}}
	if m.Precision != "" {
		rows = append(rows, []view.Cell{view.Faint.Cell("Precision"), view.Plain.Cell(m.Precision)})
	}
	for _, name := range slices.Sorted(maps.Keys(m.Params)) {
		rows = append(rows, []view.Cell{view.Faint.Cell("Parameter"), view.Plain.Cell(fmt.Sprintf("%s: %s", name, paramText(m.Params[name])))})
	}
	s.Table([]Column{{}, {Overflow: WrapCell}}, rows)
	return s.Flush(w)
}

// paramText writes a parameter as it could be typed in a config.
func paramText(value any) string {
	data, err := view.EncodeJSON(value)
	if err != nil {
		return fmt.Sprint(value)
	}
	return strings.NewReplacer("[ ", "[", " ]", "]").Replace(text.Flatten(string(data)))
}

// paragraphLead is what stands before a paragraph's first word: an indent, a bullet or a number.
var paragraphLead = lazy.Regexp(`^[ >]*(?:(?:[-*+]|\d+[.)]) +)?`)

// markdown prints a page with its paragraphs filled to the screen's width. All
// else keeps its lines, since a break would change the meaning of an example.
func (s *Screen) markdown(page string) {
	lines := strings.Split(strings.TrimSpace(page), "\n")
	blocks := textBlocks(strings.Join(lines, "\n"))
	for i := 0; i < len(lines); i++ {
		switch block := blocks[i]; {
		case block == nil:
			s.Line(verbatim(lines[i]))
		case block.Kind() == ast.KindHeading:
			s.Line(s.Paint(view.Strong, verbatim(lines[i])))
		default:
			lead, end := paragraphLead().FindString(lines[i]), i+block.Lines().Len()
			s.Paragraph(lead, view.Plain, strings.TrimPrefix(strings.Join(lines[i:end], " "), lead))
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
