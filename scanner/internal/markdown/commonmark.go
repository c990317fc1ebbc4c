package markdown

import (
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	gmtext "github.com/yuin/goldmark/text"
)

var commonMarkParser = sync.OnceValue(goldmark.DefaultParser)

// TextRuns lists, with their offsets as written, the stretches of the body that are plain text to a CommonMark
// parser. Code, HTML and emphasis end a run. An item of a tight list is also one run as a whole.
func (d *Document) TextRuns() (runs []Range) {
	root := commonMarkParser().Parse(gmtext.NewReader(parserInput(d.Text, d.BodyStart, "[]*_<")))
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // the walker returns no error
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.CodeSpan, *ast.Image:
			return ast.WalkSkipChildren, nil
		case *ast.TextBlock:
			runs = append(runs, Extent(node))
		case *ast.HTMLBlock:
			r := commentExtent(node)
			if _, rest, closed := strings.Cut(d.Text[r.Start:r.End], "-->"); closed && node.HTMLBlockType == ast.HTMLBlockType2 {
				runs = append(runs, Range{r.End - len(rest), r.End})
			}
		case *ast.Text:
			if before, ok := node.PreviousSibling().(*ast.Text); ok && before.Segment.Stop == node.Segment.Start {
				runs[len(runs)-1].End = node.Segment.Stop
			} else {
				runs = append(runs, Range{node.Segment.Start, node.Segment.Stop})
			}
		}
		return ast.WalkContinue, nil
	})
	for i, r := range runs {
		runs[i] = Range{d.Written(r.Start), d.Written(r.End)}
	}
	return runs
}
