package lexicon

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Unicode's sentence rules (UAX 29) do not serve here: they end a sentence at every line
// break and at "e.g. Makefile", and know no code spans.

// stops says which full stops end a sentence.
type stops struct {
	abbreviations Set
	// wordOpeners come before an abbreviation, and closers may stand between a stop and its space.
	wordOpeners, closers, spaces string
}

var (
	// ruleStops keep a date such as "1. Jan. 2025" whole.
	ruleStops = stops{SetOf("e.g i.e etc vs cf ex jan feb mar apr jun jul aug sep sept oct nov dec 1 2 3 4 5 6 7 8 9 " +
		"10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31"), " \n(", `*_"”)`, " \n"}
	// cueStops let a label such as "**Removed.**" speak of what follows it, and end at "Node 18.".
	cueStops = stops{SetOf("e.g eg i.e ex z.b z b p ej vd vs"), " \n(*_", "", " "}
)

// endAt returns the end of the sentence whose stop is text[i], or 0.
func (s *stops) endAt(text string, i int) int {
	switch text[i] {
	case '.', '!', '?':
		rest := strings.TrimLeft(text[i+1:], s.closers)
		if rest != "" && strings.IndexByte(s.spaces, rest[0]) >= 0 && !s.abbreviations[s.lastWord(text[:i])] {
			return len(text) - len(rest)
		}
	case "。"[0], "！"[0]:
		if r, size := utf8.DecodeRuneInString(text[i:]); r == '。' || r == '！' || r == '？' {
			return i + size
		}
	}
	return 0
}

func (s *stops) lastWord(text string) string {
	const longest = 16
	text = text[max(0, len(text)-longest):]
	return strings.ToLower(text[strings.LastIndexAny(text, s.wordOpeners)+1:])
}

// FirstSentence returns the size of the first sentence of a paragraph. A table's row is one sentence.
func FirstSentence(paragraph string) int {
	isRow, inCode, lineStart := strings.HasPrefix(paragraph, "|"), false, 0
	for i := range len(paragraph) {
		switch c := paragraph[i]; {
		case 'a' <= c && c <= 'z' || c == ' ':
		case c == '\n':
			if isRow || endsAtLineBreak(paragraph[lineStart:i], paragraph[i+1:]) {
				return i + 1
			}
			lineStart, inCode = i+1, false
		case c == '`':
			inCode = !inCode
		case !inCode && !isRow:
			if end := ruleStops.endAt(paragraph, i); end > 0 {
				return end
			}
		}
	}
	return len(paragraph)
}

var danglingWords = SetOf("a an the and or for in on of to with from by at as use until through after before when")

// wrapWidth is the least width at which people wrap a paragraph.
const wrapWidth = 60

// endsAtLineBreak tells one rule a line, typed without full stops, from a wrapped sentence.
func endsAtLineBreak(line, rest string) bool {
	next, _ := utf8.DecodeRuneInString(strings.TrimLeft(rest, " \t>"))
	if next == '|' || unicode.Is(unicode.So, next) {
		return true
	}
	line = strings.TrimSpace(line)
	return len(line) < wrapWidth && (unicode.IsUpper(next) || next == '*') &&
		!strings.HasSuffix(line, ",") && !danglingWords[ruleStops.lastWord(line)]
}

// SentenceBefore returns the part of a sentence that ends a stretch of raw Markdown.
func SentenceBefore(text string) string {
	for i := len(text) - 1; i >= 0; i-- {
		if text[i] == '\n' && !isWrapped(text[:i], text[i+1:]) {
			return text[i+1:]
		}
		if end := cueStops.endAt(text, i); end > 0 {
			return strings.TrimPrefix(text[end:], " ")
		}
	}
	return text
}

// SentenceAfter returns the part of a sentence that starts a stretch of raw Markdown.
func SentenceAfter(text string) string {
	for i := range len(text) {
		if cueStops.endAt(text, i) > 0 || text[i] == '\n' && !isWrapped(text[:i], text[i+1:]) {
			return text[:i]
		}
	}
	return text
}

// isWrapped says whether a line break falls inside a sentence, where it may as well fall between two blocks.
func isWrapped(above, below string) bool {
	last, _ := utf8.DecodeLastRuneInString(above)
	next, _ := utf8.DecodeRuneInString(strings.TrimLeft(below, " "))
	line := above[strings.LastIndexByte(above, '\n')+1:]
	return (unicode.IsLetter(last) || last == ',' || last == '`' || strings.HasSuffix(above, "e.g.")) &&
		(unicode.IsLower(next) || next == '`' || next == '(') &&
		!strings.Contains(line, "```") && !strings.HasPrefix(line, "#") && !strings.Contains(below[:min(len(below), 8)], "```")
}
