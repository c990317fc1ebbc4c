package memory

import (
	"slices"
	"sort"
	"strings"
	"sync"
	"sync/atomic"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/markdown"
	"agy-audit/scanner/internal/secrets"
)

// Document is a memory file that has been read. Its Text is already masked, so
// whatever is derived from it may enter the facts.
type Document struct {
	facts.File
	// BodyStart is the offset in Text of the first byte after the frontmatter.
	BodyStart int
	// CRLF is true when each line on disk is a byte longer than in Text.
	CRLF bool
	// PerProject marks a file in the home that the agent loads for one project only.
	// Project is that project's folder, if it is known and still there.
	PerProject bool
	Project    string
	// IsScript marks a file that a hook or a server runs.
	IsScript bool

	// Masked is what was overwritten in Text. It is nil when the file has a Problem.
	Masked *secrets.Masked

	derived  *Derived
	lookedUp atomic.Pointer[lookUp]
}

// ProposalName is the name of the file that /learn writes.
const ProposalName = "learning_proposal.md"

// IsProposal says whether a file's name is ProposalName.
func IsProposal(name string) bool { return strings.EqualFold(name, ProposalName) }

// Body is the text after the frontmatter.
func (d *Document) Body() string { return d.Text[d.BodyStart:] }

// Markdown returns the document's one parse. Any goroutine may call it.
func (d *Document) Markdown() *markdown.Document {
	type key struct{ bodyStart int }
	return Derive(d, key{d.BodyStart}, func() *markdown.Document { return markdown.ParseBody(d.Text, d.BodyStart) })
}

// Line returns the line, from 1, that holds an offset in Text. Any goroutine may call it, and Span too.
func (d *Document) Line(offset int) int { return sort.SearchInts(d.index().lineStarts, offset+1) }

// Span locates Text[start:end], as far as the end of its first line.
func (d *Document) Span(start, end int) facts.Span {
	index, line := d.index(), d.Line(start)
	if line < len(index.lineStarts) {
		end = min(end, index.lineStarts[line]-1)
	}
	before := index.columnsTo(index.lineStarts[line-1])
	return facts.Span{Line: line, Column: 1 + index.columnsTo(start) - before, EndColumn: 1 + index.columnsTo(end) - before}
}

func (d *Document) index() *textIndex {
	type indexKey struct{}
	return Derive(d, indexKey{}, func() *textIndex { return newTextIndex(d.Text) })
}

// textIndex finds lines and columns in a time that does not grow with the length of a line.
type textIndex struct {
	text       string
	lineStarts []int
	// marks are counted when a column is first asked for.
	marks func() []columnMark
}

// columnMark gives the columns in text[:offset].
type columnMark struct{ offset, columns int }

func newTextIndex(text string) *textIndex {
	const markEvery = 256
	index := &textIndex{text: text, lineStarts: make([]int, 1, 1+strings.Count(text, "\n"))}
	for line := range strings.Lines(text) {
		if strings.HasSuffix(line, "\n") {
			index.lineStarts = append(index.lineStarts, index.lineStarts[len(index.lineStarts)-1]+len(line))
		}
	}
	index.marks = sync.OnceValue(func() []columnMark {
		marks := []columnMark{{}}
		for offset := range text {
			if last := marks[len(marks)-1]; offset-last.offset >= markEvery {
				marks = append(marks, columnMark{offset, last.columns + markdown.Columns(text[last.offset:offset])})
			}
		}
		return marks
	})
	return index
}

func (t *textIndex) columnsTo(offset int) int {
	marks := t.marks()
	mark := marks[sort.Search(len(marks), func(i int) bool { return marks[i].offset > offset })-1]
	return mark.columns + markdown.Columns(t.text[mark.offset:offset])
}

// AlwaysOn says whether any agent in use loads the document on every turn.
func (d *Document) AlwaysOn() bool {
	return slices.ContainsFunc(d.Readings, func(r facts.Reading) bool { return r.Activation == facts.Always })
}
