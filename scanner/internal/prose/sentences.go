package prose

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Range is a stretch of a text, in bytes.
type Range struct{ Start, End int }

// Sentence is one sentence of a block that is not code.
type Sentence struct {
	Range
	Text  string
	Block *Block
}

// Sentences yields the sentences of every block but code, in order.
func (t *Text) Sentences() iter.Seq[Sentence] {
	return func(yield func(Sentence) bool) {
		for _, b := range t.Blocks {
			if b.Kind != Code && !t.splitBlock(b, yield) {
				return
			}
		}
	}
}

func (t *Text) splitBlock(b *Block, yield func(Sentence) bool) bool {
	for start := b.Start; start < b.End; {
		rest := strings.TrimLeft(t.Source[start:b.End], " \t\n>")
		start = b.End - len(rest)
		size := sentenceSize(rest)
		sentence := strings.TrimSpace(rest[:size])
		if sentence != "" && !yield(Sentence{Range{start, start + len(sentence)}, sentence, b}) {
			return false
		}
		start += size
	}
	return true
}

// sentenceSize returns the size of the first sentence of a paragraph.
func sentenceSize(paragraph string) int {
	isRow, inCode, lineStart := strings.HasPrefix(paragraph, "|"), false, 0
	for i, r := range paragraph {
		switch {
		case r == '\n':
			if isRow || endsAtLineBreak(paragraph[lineStart:i], paragraph[i+1:]) {
				return i + 1
			}
			lineStart, inCode = i+1, false
		case r == '`':
			inCode = !inCode
		case inCode || isRow:
		case r == '。' || r == '！' || r == '？':
			return i + utf8.RuneLen(r)
		case r == '.' || r == '!' || r == '?':
			if rest := strings.TrimLeft(paragraph[i+1:], `*_"”)`); startsBlank(rest) && !abbreviations[lastWord(paragraph[:i])] {
				return len(paragraph) - len(rest)
			}
		}
	}
	return len(paragraph)
}

func startsBlank(text string) bool { return text == "" || text[0] == ' ' || text[0] == '\n' }

func lastWord(text string) string {
	return strings.ToLower(text[strings.LastIndexAny(text, " \n(")+1:])
}

var (
	abbreviations = SetOf("e.g i.e etc vs cf ex jan feb mar apr jun jul aug sep sept oct nov dec 1 2 3 4 5 6 7 8 9 " +
		"10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31")
	danglingWords = SetOf("a an the and or for in on of to with from by at as use until through after before when")
)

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
		!strings.HasSuffix(line, ",") && !danglingWords[lastWord(line)]
}

// wordRanges yields each run of letters and digits. In scripts that are written
// without spaces, each character is a word.
func wordRanges(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		start := -1
		for i, r := range text {
			alone := isUnspaced(r)
			if !alone && isWordRune(r) {
				if start < 0 {
					start = i
				}
				continue
			}
			if start >= 0 && !yield(start, i) || alone && !yield(i, i+utf8.RuneLen(r)) {
				return
			}
			start = -1
		}
		if start >= 0 {
			yield(start, len(text))
		}
	}
}

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|' ' && r|' ' <= 'z' || '0' <= r && r <= '9'
	}
	return unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mn, unicode.Mc) && !unicode.Is(unicode.Variation_Selector, r)
}

func isUnspaced(r rune) bool {
	return r >= '\u3040' && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

// Words returns the words of a text in lower case.
func Words(text string) []string {
	text = strings.ToLower(text)
	var all []string
	for start, end := range wordRanges(text) {
		all = append(all, text[start:end])
	}
	return all
}

// Set is a list of words for look-up.
type Set map[string]bool

// SetOf splits a list at its spaces.
func SetOf(list string) Set {
	s := Set{}
	for word := range strings.FieldsSeq(list) {
		s[word] = true
	}
	return s
}

func (s Set) holdsAny(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return s[word] })
}

// longestExcerpt keeps a quotation short enough for a table cell, in characters.
const longestExcerpt = 72

// Excerpt returns the start of a passage on one line, without its markers and emphasis.
func Excerpt(passage string) string {
	passage = strings.TrimLeft(passage[:min(len(passage), 8*longestExcerpt)], "#>*+- \t\n")
	passage = strings.NewReplacer("**", "", "`", "", "\n>", " ").Replace(strings.ToValidUTF8(passage, ""))
	runes := []rune(strings.Join(strings.Fields(passage), " "))
	if len(runes) <= longestExcerpt {
		return strings.TrimRight(string(runes), ".。")
	}
	head := string(runes[:longestExcerpt])
	if space := strings.LastIndexByte(head, ' '); space > len(head)/2 {
		head = head[:space]
	}
	return strings.TrimRight(head, ",;:.") + "…"
}
