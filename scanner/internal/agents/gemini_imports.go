package agents

import (
	"path/filepath"
	"strings"

	"agy-audit/scanner/internal/markdown"
	"agy-audit/scanner/internal/memory"
)

func geminiImports() *importForm {
	return &importForm{
		find: geminiDirectives, refusal: geminiImportRefusal,
		base: func(_ *memory.Document, path string, _ bool) string { return filepath.Dir(path) },
	}
}

// geminiDirectives knows no Markdown but backticks, which it pairs across the whole file. A path ends only at a blank.
func geminiDirectives(doc *memory.Document) (found []markdown.Directive) {
	const blanks, mostBackticks = " \t\r\n", 20
	text := doc.Text
	for start := 0; start < len(text); {
		end := start + len(upTo(text[start:], func(r rune) bool { return r == '`' }))
		for at := start; at < end; at++ {
			if text[at] == '@' && (at == 0 || strings.IndexByte(blanks, text[at-1]) >= 0) {
				path := upTo(text[at+1:], func(r rune) bool { return strings.ContainsRune(blanks, r) })
				found = append(found, markdown.Directive{Start: at, End: at + 1 + len(path), Target: path})
			}
		}
		start = end + 1
		ticks := upTo(text[end:min(len(text), end+mostBackticks)], func(r rune) bool { return r != '`' })
		for ; ticks != ""; ticks = ticks[1:] {
			if code := strings.Index(text[end+len(ticks):], ticks); code >= 0 {
				start = end + code + 2*len(ticks)
				break
			}
		}
	}
	return found
}

func geminiImportRefusal(e *expander, written, path string) string {
	if first := written[0] | 0x20; (first < 'a' || first > 'z') && written[0] != '.' && written[0] != '/' {
		return "start"
	}
	if top := e.it.doc; strings.HasPrefix(top.Text, "@"+written) && (header{*top.Frontmatter}).quirk("bom") != nil {
		return "bom"
	}
	// A file of the home may import from the repository that holds it, or else from its own folder.
	top := filepath.Dir(e.it.path)
	for dir := top; len(dir) >= len(e.Store.Home) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if e.exists(filepath.Join(dir, ".git")) {
			top = dir
			break
		}
	}
	if e.leaves(path, top) {
		return "outside"
	}
	return ""
}
