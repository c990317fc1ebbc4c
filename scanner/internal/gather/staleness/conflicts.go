package staleness

import (
	"strings"

	"github.com/yuin/goldmark/ast"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/markdown"
	"agy-audit/scanner/internal/memory"
)

// conflictsIn finds the markers that git leaves in a file. A conflict that opens outside a code block may close in one.
func conflictsIn(doc *memory.Document) (found []facts.MergeConflict) {
	const opening, closing = "<<<<<<<", ">>>>>>>"
	if doc.Kind == facts.KindResource || doc.Kind == facts.KindProposal || !isProse(doc.Path) && !memory.Instructs(doc.Kind) ||
		!strings.Contains(doc.Text, opening) && !strings.Contains(doc.Text, closing) {
		return nil
	}
	fenced := fencedLines(doc)
	number, open := 0, false
	for line := range strings.Lines(doc.Text) {
		number++
		marker, label, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch {
		case !strings.HasPrefix(line, marker) || label == "SEARCH" || label == "REPLACE": // Those mark an edit, in some agents' format.
		case marker == closing && open:
			last := &found[len(found)-1]
			last.EndLine, last.Whole, open = number, true, false
		case fenced[number]:
		case marker == opening && !open, marker == closing && label != "":
			found, open = append(found, facts.MergeConflict{Path: doc.Path, Line: number, EndLine: number}), marker == opening
		}
	}
	return found
}

func fencedLines(doc *memory.Document) map[int]bool {
	fenced, parsed := map[int]bool{}, doc.Markdown()
	parsed.Blocks(func(block ast.Node) {
		if block.Kind() == ast.KindFencedCodeBlock {
			for _, line := range markdown.Lines(block) {
				fenced[doc.Line(parsed.Written(line.Start))] = true
			}
		}
	})
	return fenced
}
