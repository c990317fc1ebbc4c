package markdown

import (
	"strings"

	"github.com/yuin/goldmark/ast"
)

// Comment is an HTML comment that starts a block. End is past its line, if nothing else is on it.
type Comment struct{ Start, End int }

// BlockComments finds the comments that stand on lines of their own, outside code, in order.
func BlockComments(text string) (found []Comment) {
	if !strings.Contains(text, "<!--") {
		return nil
	}
	visit(text, func(node ast.Node) {
		block, isHTML := node.(*ast.HTMLBlock)
		if !isHTML || block.HTMLBlockType != ast.HTMLBlockType2 || block.Lines().Len() == 0 {
			return
		}
		start, stop := block.Lines().At(0).Start, block.Lines().At(block.Lines().Len()-1).Stop
		if block.HasClosure() {
			stop = block.ClosureLine.Stop
		}
		_, rest, closed := strings.Cut(text[start:stop], "-->")
		if strings.TrimSpace(rest) != "" {
			stop -= len(rest)
		}
		if closed {
			found = append(found, Comment{start, stop})
		}
	})
	return found
}
