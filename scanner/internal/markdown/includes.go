package markdown

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	gtext "github.com/yuin/goldmark/text"
)

// Directive is a place where a text asks for another file.
type Directive struct {
	// Start and End are offsets of the whole directive.
	Start, End int
	Target     string
	// Linked is true for @[label](path), and false for a bare @path.
	Linked bool
}

var directive = regexp.MustCompile(`@\[[^\]\n]*\]\(\s*(?:<([^>\n]+)>|([^)\n]+?))(?:\s+"[^"\n]*")?\s*\)` +
	`|(?:^|\s)(@(?:\\ |[^\s\[\]()<>"'` + "`" + `*,;])+)`)

// Directives finds the include directives of a text, outside code and comments.
func Directives(text string) (found []Directive) {
	if !strings.Contains(text, "@") {
		return nil
	}
	matches := directive.FindAllStringSubmatchIndex(text, -1)
	if matches == nil {
		return nil
	}
	quoted := quotedBytes(text)
	for _, m := range matches {
		d := Directive{Start: m[0], End: m[1], Linked: true}
		switch {
		case m[2] >= 0:
			d.Target = text[m[2]:m[3]]
		case m[4] >= 0:
			d.Target = text[m[4]:m[5]]
		default:
			written := strings.TrimRight(text[m[6]:m[7]], ".:!?。，")
			d = Directive{Start: m[6], End: m[6] + len(written), Target: strings.ReplaceAll(written[1:], `\ `, " ")}
		}
		if d.Target != "" && !quoted[d.Start] {
			found = append(found, d)
		}
	}
	return found
}

// quotedBytes marks the bytes that stand in code or in an HTML comment.
func quotedBytes(text string) []bool {
	quoted := make([]bool, len(text))
	visit(text, func(node ast.Node) {
		for _, s := range quotedSegments(text, node) {
			for i := s.Start; i < min(s.Stop, len(quoted)); i++ {
				quoted[i] = true
			}
		}
	})
	return quoted
}

func quotedSegments(text string, node ast.Node) []gtext.Segment {
	all := func(segments *gtext.Segments) []gtext.Segment { return segments.Sliced(0, segments.Len()) }
	switch node := node.(type) {
	case *ast.Text:
		if node.Parent().Kind() == ast.KindCodeSpan {
			return []gtext.Segment{node.Segment}
		}
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		return all(node.Lines())
	case *ast.HTMLBlock:
		if node.HTMLBlockType == ast.HTMLBlockType2 {
			return slices.Concat(all(node.Lines()), []gtext.Segment{node.ClosureLine})
		}
	case *ast.RawHTML:
		if strings.HasPrefix(text[node.Segments.At(0).Start:], "<!--") {
			return all(node.Segments)
		}
	}
	return nil
}

// Heading is a section title, and the offset at which its text starts.
type Heading struct {
	Start int
	Text  string
}

// Headings lists the section titles of a text.
func Headings(text string) (found []Heading) {
	visit(text, func(node ast.Node) {
		if node.Kind() == ast.KindHeading && node.Lines().Len() > 0 {
			line := node.Lines().At(0)
			found = append(found, Heading{Start: line.Start, Text: strings.TrimSpace(text[line.Start:line.Stop])})
		}
	})
	return found
}

func visit(text string, each func(ast.Node)) {
	document := goldmark.DefaultParser().Parse(Reader(text))
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // the walker returns no error
		if entering {
			each(node)
		}
		return ast.WalkContinue, nil
	})
}
