package references

import (
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"

	"agy-audit/scanner/internal/markdown"
)

type passageKind int

const (
	prosePassage passageKind = iota
	codePassage
	linkPassage
	fencedPassage
	// treePassage is a tree that is drawn outside a fence. Its lines are prose as well.
	treePassage
)

// passage is a stretch of text of one kind. All but fenced blocks and trees lie within a line.
type passage struct {
	kind       passageKind
	start, end int
	fence      *ast.FencedCodeBlock
	// setting holds the cues of the heading above, and of the line that leads in to the list or block.
	setting Cues
}

// Text answers the questions about what a document names. Goroutines may share it.
type Text struct {
	doc      *markdown.Document
	passages func() []passage
}

// In prepares a document for those questions.
func In(doc *markdown.Document) *Text {
	return &Text{doc, sync.OnceValue(func() []passage {
		w := passageWalker{text: doc.Text}
		w.blocks(doc.Root(), Cues{})
		return w.passages
	})}
}

type passageWalker struct {
	text     string
	passages []passage
	// sections holds the cues of the open headings, by level.
	sections [7]Cues
}

func (w *passageWalker) visit(p passage) { w.passages = append(w.passages, p) }

func (w *passageWalker) blocks(parent ast.Node, inherited Cues) {
	leadIn, inSample := "", false
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if heading, ok := node.(*ast.Heading); ok && !w.isUnderlined(heading) {
			clear(w.sections[heading.Level:])
			inSample = false
			w.sections[heading.Level] = cuesOfHeading(w.lastLine(heading))
		}
		inherited := inherited.or(Cues{Example: inSample})
		setting := inherited
		for _, section := range w.sections[2:] { // The title speaks of the file, not of each line.
			setting = setting.or(section)
		}
		switch node := node.(type) {
		case *ast.FencedCodeBlock:
			w.visit(passage{kind: fencedPassage, fence: node, setting: setting.or(cuesOfLeadIn(leadIn))})
			inSample = w.closesEarly(node)
		case *ast.LinkReferenceDefinition:
			w.link(node, "]:", node.Destination, setting)
		case *ast.Heading, *ast.Paragraph, *ast.TextBlock, *markdown.Indented:
			if at := markdown.Extent(node); drawsTree(w.text[at.Start:at.End]) {
				start := strings.LastIndexByte(w.text[:at.Start], '\n') + 1
				w.visit(passage{kind: treePassage, start: start, end: at.End, setting: setting.or(cuesOfLeadIn(leadIn))})
			}
			w.inlines(node, setting)
			if !w.isUnderlined(node) {
				leadIn = w.leadIn(node)
				continue
			}
		case *ast.ListItem:
			w.blocks(node, inherited)
		default:
			w.blocks(node, inherited.or(cuesOfLeadIn(leadIn)))
		}
		leadIn = ""
	}
}

// isUnderlined holds for a heading without "#", which is as often the last line above a "---" that parts two sections.
func (w *passageWalker) isUnderlined(block ast.Node) bool {
	return block.Kind() == ast.KindHeading && block.Lines().Len() > 0 &&
		!strings.HasSuffix(strings.TrimRight(w.text[:markdown.Extent(block).Start], " \t"), "#")
}

// closesEarly says whether a sample of Markdown ends at the fence of a block within it, so that the rest of it reads as prose.
func (w *passageWalker) closesEarly(block *ast.FencedCodeBlock) bool {
	if block.Info == nil || !strings.HasSuffix(strings.TrimSpace(w.lastLine(block)), ":") {
		return false
	}
	language := w.text[block.Info.Segment.Start:block.Info.Segment.Stop]
	return language == "markdown" || language == "md"
}

// leadIn returns the line by which a block leads in to the next. A label such as "Example:" speaks for it, however the text is wrapped.
func (w *passageWalker) leadIn(block ast.Node) string {
	line := w.lastLine(block)
	if block.Lines().Len() > 1 && strings.HasSuffix(strings.TrimSpace(line), ":") {
		first := block.Lines().At(0)
		if opening := w.text[first.Start:first.Stop]; opensAsSample(opening) {
			return opening[:strings.IndexByte(opening, ':')+1]
		}
	}
	return line
}

func (w *passageWalker) lastLine(block ast.Node) string {
	if block.Lines().Len() == 0 {
		return ""
	}
	line := block.Lines().At(block.Lines().Len() - 1)
	return w.text[line.Start:line.Stop]
}

func (w *passageWalker) inlines(block ast.Node, setting Cues) {
	for node := block.FirstChild(); node != nil; node = node.NextSibling() {
		switch inline := node.(type) {
		case *ast.Text:
			start, end := inline.Segment.Start, inline.Segment.Stop
			// The parser cuts text at each bracket that might have opened a link.
			for next, ok := node.NextSibling().(*ast.Text); ok && next.Segment.Start == end; next, ok = node.NextSibling().(*ast.Text) {
				node, end = next, next.Segment.Stop
			}
			w.visit(passage{kind: prosePassage, start: start, end: end, setting: setting})
		case *ast.CodeSpan:
			if code, ok := inline.FirstChild().(*ast.Text); ok && inline.ChildCount() == 1 {
				w.visit(passage{kind: codePassage, start: code.Segment.Start, end: code.Segment.Stop, setting: setting})
			}
		case *ast.Link:
			if inline.Reference == nil {
				w.link(inline, "](", inline.Destination, setting)
			}
		case *ast.Image:
			if inline.Reference == nil {
				w.link(inline, "](", inline.Destination, setting)
			}
		}
	}
}

// link finds a destination in the text, since the parser keeps only where its link starts.
func (w *passageWalker) link(node ast.Node, opener string, destination []byte, setting Cues) {
	const longestLabel = 2000
	start := max(node.Pos(), 0)
	rest := w.text[start:min(len(w.text), start+longestLabel+len(destination))]
	for found := len(destination) > 0; found; {
		size := len(rest)
		_, rest, found = strings.Cut(rest, opener)
		rest = strings.TrimLeft(rest, " \t\n<")
		start += size - len(rest)
		if strings.HasPrefix(rest, string(destination)) {
			w.visit(passage{kind: linkPassage, start: start, end: start + len(destination), setting: setting})
			return
		}
	}
}
