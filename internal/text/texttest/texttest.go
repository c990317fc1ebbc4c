// Package texttest makes text that tries to be more than text, for property tests.
package texttest

import (
	"math/rand/v2"
	"strings"
)

var pieces = []string{
	// Terminals.
	"\x1b[31m", "\x1b]8;;x\a", "\u009b2J", "\r", "\n", "\t", "\b", "\x00", "\x7f", "\u202e", "\u2028", "\u0085", "\U000e0041", "\xff",
	// CI runners.
	"::", "::error::x", " ::add-mask::x", "\u00a0::x::", "\u3000::x::", "##[", "##[error]", "##vso[x]", "#", "[", "%0A", "%", ",", ":",
	// Markdown and SARIF.
	"[a](b)", "![a](b)", "](1)", "]", "(", "[^1]", "<img src=x>", "<!--", "</code>", "`", "```", "|", `\`, `\|`, "*", "**", "_", "__a__",
	"a_b", "~~a~~", "&amp;", "$a$", "https://example.com", "www.example.com", "a@example.com", "@name", "#12", ":smile:",
	"- ", "1. ", "> ", "===", "---", "{", "}", "{0}",
	// Plain words, narrow and wide.
	" ", " ", "  ", "word", "a", "/", "quy tắc", "ta\u0306\u0301c", "管理规则", "。", "😀", strings.Repeat("x", 37),
}

// Hostile joins a few pieces of markup, commands and awkward characters.
func Hostile(random *rand.Rand) string {
	var s strings.Builder
	for range 1 + random.IntN(12) {
		s.WriteString(pieces[random.IntN(len(pieces))])
	}
	return s.String()
}

// Acts reports whether a terminal or a CI runner would obey a line, or a reader be misled by it.
func Acts(line string) bool {
	return strings.HasPrefix(strings.TrimSpace(line), "::") ||
		strings.Contains(line, "##[") || strings.Contains(line, "##vso[") ||
		strings.ContainsAny(line, "\x1b\a\u009b\r\n\t\b\x00\x7f\u202e\u2028\u0085\U000e0041") ||
		strings.ToValidUTF8(line, "") != line
}
