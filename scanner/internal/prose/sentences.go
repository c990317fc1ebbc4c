package prose

import (
	"iter"
	"strings"

	"agy-audit/scanner/internal/lexicon"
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
		size := lexicon.FirstSentence(rest)
		sentence := strings.TrimSpace(rest[:size])
		if sentence != "" && !yield(Sentence{Range{start, start + len(sentence)}, sentence, b}) {
			return false
		}
		start += size
	}
	return true
}

// longestExcerpt keeps a quotation short enough for a table cell, in characters.
const longestExcerpt = 72

var excerptMarkup = strings.NewReplacer("**", "", "`", "", "\n>", " ")

// Excerpt returns the start of a passage on one line, without its markers and emphasis.
func Excerpt(passage string) string {
	passage = strings.TrimLeft(passage[:min(len(passage), 8*longestExcerpt)], "#>*+- \t\n")
	passage = excerptMarkup.Replace(strings.ToValidUTF8(passage, ""))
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
