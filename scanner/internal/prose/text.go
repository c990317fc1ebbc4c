// Package prose reads the wording of memory files: what they repeat, demand,
// forbid, date and say about one project. It reports places, never verdicts.
package prose

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	gmtext "github.com/yuin/goldmark/text"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/internal/lexicon"
	"agy-audit/scanner/internal/markdown"
)

// Kind is the role of a block.
type Kind int

// The kinds of block.
const (
	Paragraph Kind = iota
	Step           // an item of a numbered list
	Heading
	Quote
	Code
)

// Block is a heading, a code block, or a paragraph, alone or in a list.
type Block struct {
	// Start and End are offsets in the source. Markers and fences lie outside them.
	Start, End int
	Kind       Kind
	// Level is a heading's depth, from 1.
	Level int
	// Parent introduces the block: it is the item above, the line that leads
	// into the list, or the heading.
	Parent *Block
}

// Section returns the nearest heading at or above the block, or nil.
func (b *Block) Section() *Block {
	for b != nil && b.Kind != Heading {
		b = b.Parent
	}
	return b
}

// Text is a Markdown document as a flat list of blocks.
type Text struct {
	Document *markdown.Document
	// Source is the document's Text with its comments and tagged examples blanked, offset for offset.
	Source string
	Blocks []*Block

	// titles counts the headings of the first level.
	titles int
	// directives and words are worked out once, for every context that loads the text.
	directives func() []Directive
	words      func() []word
	// windows holds the results of windowHashes, by size.
	windows sync.Map
}

// Parse reads the blocks of source from the offset bodyStart on.
func Parse(source string, bodyStart int) *Text { return Of(markdown.ParseBody(source, bodyStart)) }

// Of lists the blocks of a document.
func Of(doc *markdown.Document) *Text {
	t := &Text{Document: doc, Source: blankAsides(doc.Text)}
	t.directives, t.words = sync.OnceValue(t.findDirectives), sync.OnceValue(t.hashWords)
	o := outliner{text: t}
	o.visit(doc.Root(), nil, Paragraph)
	return t
}

// Of returns a block's text.
func (t *Text) Of(b *Block) string { return t.Source[b.Start:b.End] }

// reach is how many bytes of its surroundings can speak of a sentence.
const reach = 300

// Introduction returns the end of a parent block, which is what leads into its children.
func (t *Text) Introduction(b *Block) string { return t.Source[max(b.Start, b.End-reach):b.End] }

// BlockAt returns the block that holds an offset, or nil.
func (t *Text) BlockAt(offset int) *Block {
	i := t.blockIndex(offset)
	if i == len(t.Blocks) || t.Blocks[i].Start > offset {
		return nil
	}
	return t.Blocks[i]
}

// blockIndex returns the index of the first block that ends after an offset.
func (t *Text) blockIndex(offset int) int {
	return sort.Search(len(t.Blocks), func(i int) bool { return t.Blocks[i].End > offset })
}

var (
	// exampleTag and loneTag match where a "<" opens a line, as in "<good-example>" and "<rules>".
	exampleTag = lazy.Regexp(`^<((?:\w+[-_])?examples?)\b[^<>]*>`)
	loneTag    = lazy.Regexp(`^</?[\w-]+>\s*$`)
)

// blankAsides overwrites with spaces the comments and tags that open a line. One in
// the middle of a line is more often a mention of the syntax.
func blankAsides(source string) string {
	if !strings.Contains(source, "<") {
		return source
	}
	out, unclosed := []byte(source), lexicon.Set{}
	for offset := 0; offset < len(source); {
		line, _, _ := strings.Cut(source[offset:], "\n")
		content := strings.TrimLeft(line, " \t")
		start, size := offset+len(line)-len(content), 0
		if strings.HasPrefix(content, "<") {
			size = asideSize(source[start:], content, unclosed)
		}
		for i := start; i < start+size; i++ {
			if out[i] != '\n' {
				out[i] = ' '
			}
		}
		offset = max(start+size, offset+len(line)+1)
	}
	return string(out)
}

// asideSize measures the aside that opens line, the first of rest. unclosed
// remembers the closing marks that the rest of the document lacks.
func asideSize(rest, line string, unclosed lexicon.Set) int {
	closer := ""
	if strings.HasPrefix(line, "<!--") {
		closer = "-->"
	} else if tag := exampleTag().FindStringSubmatch(line); tag != nil {
		closer = "</" + tag[1] + ">"
	}
	if closer != "" && !unclosed[closer] {
		if end := strings.Index(rest, closer); end >= 0 {
			return end + len(closer)
		}
		unclosed[closer] = true
	}
	return len(loneTag().FindString(line))
}

// outliner flattens goldmark's tree and gives each block its parent.
type outliner struct {
	text    *Text
	heading *Block
}

func (o *outliner) visit(container ast.Node, parent *Block, kind Kind) {
	var lead *Block // the paragraph just before, which may introduce what follows
	for node := container.FirstChild(); node != nil; node = node.NextSibling() {
		above := parent
		if lead != nil && (container.Kind() == ast.KindListItem || introduces(o.text.Of(lead))) {
			above = lead
		}
		switch node := node.(type) {
		case *ast.Heading:
			if r := markdown.Extent(node); r.Start == r.End || !o.isBlank(r.Start, r.End) {
				o.addHeading(node)
				lead = nil
			}
		case *ast.List:
			for item := node.FirstChild(); item != nil; item = item.NextSibling() {
				o.visit(item, above, itemKind(node, kind))
			}
		case *ast.Blockquote:
			o.visit(node, above, Quote)
		case *ast.FencedCodeBlock, *markdown.Indented:
			o.add(markdown.Extent(node), above, Code)
		case *ast.ThematicBreak:
			lead = nil
		default:
			lead = cmp.Or(o.addParagraphs(node, above, parent, kind), lead)
		}
	}
}

// addParagraphs adds the runs of a block's lines between its asides, and returns the last.
func (o *outliner) addParagraphs(node ast.Node, above, parent *Block, kind Kind) (last *Block) {
	lines := markdown.Lines(node)
	for len(lines) > 0 {
		size := slices.IndexFunc(lines, func(line gmtext.Segment) bool { return o.isBlank(line.Start, line.Stop) })
		if size < 0 {
			size = len(lines)
		}
		if size > 0 {
			last = o.add(markdown.Range{Start: lines[0].Start, End: lines[size-1].Stop}, parent, kind)
			// Two introductions in a row, such as "Good:" and "Bad:", stay side by side.
			if above != nil && !introduces(o.text.Of(last)) {
				last.Parent = above
			}
		}
		lines = lines[min(size+1, len(lines)):]
		if len(lines) > 0 && o.text.Source[lines[0].Start-1] == '\n' { // A tag has ended the list or quotation.
			above, parent, kind = nil, nil, Paragraph
		}
	}
	return last
}

func (o *outliner) isBlank(start, end int) bool {
	return strings.TrimSpace(o.text.Source[start:end]) == ""
}

func itemKind(list *ast.List, outer Kind) Kind {
	if list.IsOrdered() && outer != Quote {
		return Step
	}
	return outer
}

func (o *outliner) addHeading(node *ast.Heading) {
	for o.heading != nil && o.heading.Level >= node.Level {
		o.heading = o.heading.Parent
	}
	if b := o.add(markdown.Extent(node), nil, Heading); b != nil {
		b.Level, o.heading = node.Level, b
	}
	if node.Level == 1 {
		o.text.titles++
	}
}

func (o *outliner) add(r markdown.Range, parent *Block, kind Kind) *Block {
	if o.isBlank(r.Start, r.End) {
		return nil
	}
	if parent == nil {
		parent = o.heading
	}
	b := &Block{Start: r.Start, End: r.End, Kind: kind, Parent: parent}
	o.text.Blocks = append(o.text.Blocks, b)
	return b
}

// introduces says whether a paragraph leads into what follows: it ends in a
// colon, or is a bold line that serves as a heading.
func introduces(paragraph string) bool {
	paragraph = strings.TrimSpace(paragraph)
	bare := strings.TrimRight(paragraph, "*_")
	return strings.HasSuffix(bare, ":") || strings.HasSuffix(bare, "：") ||
		strings.HasSuffix(paragraph, "**") && len(paragraph) <= longestLabel && !strings.HasSuffix(bare, ".")
}

// longestLabel is the size in bytes past which a phrase is a sentence and no label.
const longestLabel = 60
