package configfile

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/registry"
)

// Fault is why a parser refuses a text.
type Fault struct {
	// Cause is syntax, comment, trailing-comma or too-deep.
	Cause  string
	Offset int
	Detail string
}

// syntaxFault words a parser's refusal of the character at an offset. A parser names a byte, or what it
// expected, which does not help to find what a paste has left behind.
func syntaxFault(language, text string, offset int, said string) *Fault {
	offset = max(0, min(offset, len(text)))
	switch r, _ := utf8.DecodeRuneInString(text[offset:]); {
	case strings.HasPrefix(text[offset:], "```"):
		said = "it has a Markdown code fence"
	case r == utf8.RuneError, strings.Contains(said, "already"), strings.Contains(said, "unexpected end"):
	case strings.ContainsRune("“”‘’", r):
		said = fmt.Sprintf("it has a curly quote, %c", r)
	case r >= utf8.RuneSelf && !unicode.IsPrint(r):
		said = fmt.Sprintf("it has %U, which looks like a space or like nothing", r)
	case r >= utf8.RuneSelf:
		said = fmt.Sprintf("it has %c outside a string", r)
	case strings.HasSuffix(text[:offset], `\`):
		said = "a backslash in a string must be doubled"
	}
	return &Fault{Cause: "syntax", Offset: offset, Detail: "it is not valid " + language + " (" + said + ")"}
}

// mostLevels bounds nesting. The parsers recurse, and a stack overflow cannot be recovered from.
const mostLevels = 50_000

func tooDeep(text, openers string) *Fault {
	levels := 0
	for _, opener := range openers {
		levels += strings.Count(text, string(opener))
	}
	if levels > mostLevels {
		return &Fault{Cause: "too-deep", Detail: "it has too many tables and lists to be read safely"}
	}
	return nil
}

// Parse reads a document, once in a session. The tree is shared, and must not be changed. It is nil for an
// empty file and for one that cannot be read; a comment or a comma too many gives both the tree and the fault.
func Parse(doc *memory.Document, syntax registry.Syntax) (*Node, *Fault) {
	type key struct{ syntax registry.Syntax }
	type result struct {
		root  *Node
		fault *Fault
	}
	if doc.Problem != nil || strings.TrimSpace(doc.Text) == "" {
		return nil, nil
	}
	if syntax == registry.Frontmatter {
		return memory.Derive(doc, key{syntax}, func() *Node { return frontmatter(doc) }), nil
	}
	parsed := memory.Derive(doc, key{syntax}, func() (r result) {
		r.root, r.fault = parse(doc.Text, syntax)
		return r
	})
	if parsed.root == nil && parsed.fault != nil && len(doc.Masked.Secrets)+len(doc.Masked.Personal) > 0 {
		if root, fault := parse(mendMasks(doc), syntax); root != nil {
			return root, fault
		}
	}
	return parsed.root, parsed.fault
}

func parse(text string, syntax registry.Syntax) (*Node, *Fault) {
	switch syntax {
	case registry.JSON, registry.CommentedJSON, registry.JSONC:
		return parseJSON(text, syntax != registry.JSON, syntax == registry.JSONC)
	case registry.TOML:
		return parseTOML(text)
	case registry.Starlark:
		return parseStarlark(text)
	}
	return nil, nil
}

// maskedComma is what a mask leaves of the comma between two strings, as in a private key that is kept as a list of lines.
var maskedComma = lazy.Regexp(`(x["'])x(\s*["'])`)

// mendMasks undoes what masks have done to the syntax. It masks numbers as numbers, since a bare row of "x" is valid in none.
func mendMasks(doc *memory.Document) string {
	text := []byte(doc.Text)
	fill := func(start, end int) { copy(text[start:end], strings.ReplaceAll(doc.Text[start:end], "x", "1")) }
	for _, secret := range doc.Masked.Secrets {
		if strings.Trim(secret.Value, "0123456789") == "" {
			fill(secret.Start, secret.End)
		} else {
			copy(text[secret.Start:], maskedComma().ReplaceAllString(doc.Text[secret.Start:secret.End], "$1,$2"))
		}
	}
	for _, personal := range doc.Masked.Personal {
		for _, part := range personal.Parts {
			fill(part.Start, part.End)
		}
	}
	return string(text)
}

// lineStarts has the offset of each line, and that of the text's end.
type lineStarts []int

func startsOf(text string) lineStarts {
	starts := lineStarts{0}
	for line := range strings.Lines(text) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	return starts
}

// at returns the offset of a line and a column, both counted from 1.
func (starts lineStarts) at(line, column int) int {
	return starts[max(0, min(line, len(starts))-1)] + column - 1
}
