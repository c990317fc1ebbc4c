package markdown

import (
	"bytes"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	gmtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// modelParser reads Markdown as a model does. Prompts are wrapped in made-up tags and
// indented at will, so neither hides text; and emphasis would cut __init__.py in three.
var modelParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(
			util.Prioritized(parser.NewSetextHeadingParser(), 100),
			util.Prioritized(parser.NewThematicBreakParser(), 200),
			util.Prioritized(parser.NewListParser(), 300),
			util.Prioritized(parser.NewListItemParser(), 400),
			util.Prioritized(indentedParser{parser.NewParagraphParser()}, 500),
			util.Prioritized(parser.NewATXHeadingParser(), 600),
			util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
			util.Prioritized(parser.NewBlockquoteParser(), 800),
			util.Prioritized(commentParser{parser.NewHTMLBlockParser()}, 900),
			util.Prioritized(parser.NewParagraphParser(), 1000),
		),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 100),
			util.Prioritized(parser.NewLinkParser(), 200),
		),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
	)
})

// Indented is what CommonMark takes for an indented code block, up to a blank line.
// It is as often prose, so its code spans and links are parsed.
type Indented struct{ ast.BaseBlock }

var kindIndented = ast.NewNodeKind("Indented")

// Kind implements ast.Node.
func (*Indented) Kind() ast.NodeKind { return kindIndented }

// Dump implements ast.Node.
func (n *Indented) Dump(source []byte, level int) { ast.DumpHelper(n, source, level, nil, nil) }

// indentedParser is a paragraph parser for indented lines alone.
type indentedParser struct{ parser.BlockParser }

func (indentedParser) CanAcceptIndentedLine() bool { return true }

func (p indentedParser) Open(_ ast.Node, reader gmtext.Reader, pc parser.Context) (ast.Node, parser.State) {
	if !isIndented(reader) {
		return nil, parser.NoChildren
	}
	node := &Indented{}
	p.Continue(node, reader, pc)
	return node, parser.NoChildren
}

func (p indentedParser) Continue(node ast.Node, reader gmtext.Reader, pc parser.Context) parser.State {
	if !isIndented(reader) {
		return parser.Close
	}
	return p.BlockParser.Continue(node, reader, pc)
}

func isIndented(reader gmtext.Reader) bool {
	line, _ := reader.PeekLine()
	width, _ := util.IndentWidth(line, reader.LineOffset())
	return width >= 4 && !util.IsBlank(line)
}

// commentParser opens no HTML block but a comment that is closed. It notes where CommonMark would see the others.
type commentParser struct{ parser.BlockParser }

var documentKey = parser.NewContextKey()

func (p commentParser) Open(parent ast.Node, reader gmtext.Reader, pc parser.Context) (ast.Node, parser.State) {
	d, _ := pc.Get(documentKey).(*Document)
	line, position := reader.Position()
	node, state := p.BlockParser.Open(parent, reader, pc)
	block, ok := node.(*ast.HTMLBlock)
	switch {
	case !ok:
	case block.HTMLBlockType != ast.HTMLBlockType2:
		d.noteHTML(position.Start)
	case position.Start < d.lastCommentEnd:
		return node, state
	default:
		d.openComment = min(d.openComment, position.Start)
	}
	reader.SetPosition(line, position)
	return nil, parser.NoChildren
}

// parserInput blanks the frontmatter, and the marks on which goldmark takes more than linear time, once there are
// more than any real text has: the markers that nest a line, the paired marks of a paragraph, and backticks in a row.
func parserInput(text string, bodyStart int, paired string) []byte {
	const mostMarkers, mostBrackets, mostBackticks = 100, 2000, 20
	source := []byte(text)
	copy(source, bytes.Repeat([]byte{'\n'}, bodyStart))
	brackets := 0
	for line := range bytes.Lines(source[bodyStart:]) {
		rest := bytes.TrimLeft(line, " \t>-+*.)0123456789")
		for i := mostMarkers; i < len(line)-len(rest); i++ {
			line[i] = '_'
		}
		if len(bytes.TrimSpace(line)) == 0 || len(rest) < len(bytes.TrimLeft(line, " \t>")) {
			brackets = 0 // A blank line or a list item ends the paragraph.
		}
		backticks := 0
		for i, c := range line {
			if backticks++; c != '`' {
				backticks = 0
			}
			isBracket := strings.IndexByte(paired, c) >= 0
			if isBracket {
				brackets++
			}
			if backticks > mostBackticks || isBracket && brackets > mostBrackets {
				line[i] = ' '
			}
		}
	}
	return source
}
