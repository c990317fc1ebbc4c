package leaks

import (
	"path"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/internal/markdown"
	"agy-audit/scanner/internal/memory"
)

// testStart matches the line with which a test or a fixture begins, in the common test frameworks.
var testStart = lazy.Regexp(`(?m)^[ \t]*(?:(?:async )?def test_|func Test[A-Z_]|@pytest\w*\.fixture|@Test\b|#\[(?:\w+::)?test\]|` +
	`\[(?:Fact|Theory|Test|TestMethod)\]|(?:describe|it|test)(?:\(| )["'])`)

// testCode lists the parts of a document's code blocks that follow the start of a test.
func testCode(doc *memory.Document) (parts []markdown.Range) {
	if !slices.Contains([]string{".md", ".mdc"}, strings.ToLower(path.Ext(doc.Path))) {
		return nil
	}
	parsed := doc.Markdown()
	parsed.Blocks(func(block ast.Node) {
		if block.Kind() != ast.KindFencedCodeBlock || block.Lines().Len() == 0 {
			return
		}
		code := markdown.Extent(block)
		if at := testStart().FindStringIndex(parsed.Text[code.Start:code.End]); at != nil {
			parts = append(parts, markdown.Range{Start: parsed.Written(code.Start + at[0]), End: parsed.Written(code.End)})
		}
	})
	return parts
}
