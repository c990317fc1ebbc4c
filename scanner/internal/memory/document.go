package memory

import (
	"slices"
	"sort"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/markdown"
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

	lineStarts []int
}

// IsProposal says whether a file's name is the one that /learn writes.
func IsProposal(name string) bool { return strings.EqualFold(name, "learning_proposal.md") }

// Body is the text after the frontmatter.
func (d *Document) Body() string { return d.Text[d.BodyStart:] }

// Line returns the line, from 1, that holds an offset in Text.
func (d *Document) Line(offset int) int {
	if d.lineStarts == nil {
		d.lineStarts = []int{0}
		for i := range len(d.Text) {
			if d.Text[i] == '\n' {
				d.lineStarts = append(d.lineStarts, i+1)
			}
		}
	}
	return sort.SearchInts(d.lineStarts, offset+1)
}

// Span locates Text[start:end], as far as the end of its first line.
func (d *Document) Span(start, end int) facts.Span {
	line := d.Line(start)
	first, _, _ := strings.Cut(d.Text[start:end], "\n")
	column := 1 + markdown.Columns(d.Text[d.lineStarts[line-1]:start])
	return facts.Span{Line: line, Column: column, EndColumn: column + markdown.Columns(first)}
}

// AlwaysOn says whether any agent in use loads the document on every turn.
func (d *Document) AlwaysOn() bool {
	return slices.ContainsFunc(d.Readings, func(r facts.Reading) bool { return r.Activation == facts.Always })
}
