// Package markdown parses a memory file, once for all its readers, and finds its
// frontmatter, includes, comments and headings.
package markdown

import (
	"sort"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	gmtext "github.com/yuin/goldmark/text"
)

// Document is a Markdown text with LF line ends. It is parsed when its tree is first
// needed, and goroutines may share it.
type Document struct {
	// Text has a plain space for each no-break one, and so may be shorter than what was written.
	// The tree's offsets are in Text. Written converts them.
	Text string
	// BodyStart is the offset in Text of the first byte after the frontmatter.
	BodyStart int

	shifts []shift
	parsed sync.Once
	root   ast.Node
	// html holds the stretches that CommonMark leaves unparsed, since a tag opens them.
	html []Range
	// openComment is where a comment starts that is never closed, or else the end of Text.
	lastCommentEnd, openComment int
}

// Range is a stretch of a text, in bytes.
type Range struct{ Start, End int }

// Parse reads a text that has no frontmatter.
func Parse(text string) *Document { return ParseBody(text, 0) }

// ParseBody reads a text from the offset bodyStart on. Offsets still count from the start of the text.
func ParseBody(text string, bodyStart int) *Document {
	d := &Document{}
	d.Text, d.shifts = plainSpaces(text)
	head, _ := plainSpaces(text[:bodyStart])
	d.BodyStart = len(head)
	return d
}

// Body is the text after the frontmatter.
func (d *Document) Body() string { return d.Text[d.BodyStart:] }

// Root returns the tree of the body, which no caller may change.
func (d *Document) Root() ast.Node {
	d.parsed.Do(func() {
		d.lastCommentEnd, d.openComment = strings.LastIndex(d.Text, "-->"), len(d.Text)
		context := parser.NewContext()
		context.Set(documentKey, d)
		d.root = modelParser().Parse(gmtext.NewReader(parserInput(d.Text, d.BodyStart, "[]")), parser.WithContext(context))
	})
	return d.root
}

// Blocks calls visit for each block, a container before what it holds.
func (d *Document) Blocks(visit func(ast.Node)) { eachBlock(d.Root(), visit) }

func eachBlock(parent ast.Node, visit func(ast.Node)) {
	for node := parent.FirstChild(); node != nil && node.Type() == ast.TypeBlock; node = node.NextSibling() {
		visit(node)
		eachBlock(node, visit)
	}
}

// Lines returns the lines of a block, without markers and fences.
func Lines(block ast.Node) []gmtext.Segment { return block.Lines().Sliced(0, block.Lines().Len()) }

// Extent returns the stretch from a block's first line to its last. It is empty for a container.
func Extent(block ast.Node) Range {
	lines := Lines(block)
	if len(lines) == 0 {
		return Range{}
	}
	return Range{lines[0].Start, lines[len(lines)-1].Stop}
}

// IsVerbatim says whether a block is code or a comment to CommonMark.
func IsVerbatim(block ast.Node) bool { return block.IsRaw() || block.Kind() == kindIndented }

// noteHTML records an HTML block, which lasts until a blank line.
func (d *Document) noteHTML(start int) {
	if holds(d.html, start) {
		return
	}
	end := start
	for line := range strings.Lines(d.Text[start:]) {
		if strings.TrimSpace(line) == "" {
			break
		}
		end += len(line)
	}
	d.html = append(d.html, Range{start, end})
}

// holds says whether one of the ranges, which are in order, holds an offset.
func holds(ranges []Range, offset int) bool {
	i := sort.Search(len(ranges), func(i int) bool { return ranges[i].End > offset })
	return i < len(ranges) && ranges[i].Start <= offset
}

// Heading is a section title, and the offset at which its text starts as written.
type Heading struct {
	Start, Level int
	Text         string
}

// Headings lists the section titles.
func (d *Document) Headings() (found []Heading) {
	d.Blocks(func(node ast.Node) {
		if heading, ok := node.(*ast.Heading); ok && node.Lines().Len() > 0 {
			line := node.Lines().At(0)
			found = append(found, Heading{Start: d.Written(line.Start), Level: heading.Level, Text: strings.TrimSpace(d.Text[line.Start:line.Stop])})
		}
	})
	return found
}

// Comments finds the HTML comments that stand on lines of their own, outside code and other
// HTML, with their offsets as written. Each ends past its line, if nothing else is on it.
func (d *Document) Comments() (found []Range) {
	if !strings.Contains(d.Text, "<!--") {
		return nil
	}
	d.Blocks(func(node ast.Node) {
		block, isComment := node.(*ast.HTMLBlock)
		if !isComment {
			return
		}
		r := commentExtent(block)
		_, rest, closed := strings.Cut(d.Text[r.Start:r.End], "-->")
		if strings.TrimSpace(rest) != "" {
			r.End -= len(rest)
		}
		if closed && !holds(d.html, r.Start) {
			found = append(found, Range{d.Written(r.Start), d.Written(r.End)})
		}
	})
	return found
}

func commentExtent(block *ast.HTMLBlock) Range {
	r := Extent(block)
	if block.HasClosure() {
		r.End = block.ClosureLine.Stop
	}
	return r
}
