// Package hidden finds characters that a model reads and a person cannot see.
package hidden

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Kind is a way of hiding text.
type Kind string

// The kinds of hidden text.
const (
	Tags      Kind = "tags"
	Bidi      Kind = "bidi"
	ZeroWidth Kind = "zero-width"
	Selectors Kind = "variation-selectors"
)

// Text is all that one line hides in one way.
type Text struct {
	Kind Kind
	// Start and End are offsets around the hidden characters.
	Start, End int
	// Characters are the hidden characters, in order.
	Characters []rune
	// Longest is the length of the longest run of them.
	Longest int
	// Reveals is what they spell, if that is known; for Bidi, the reordered
	// text as it is stored. It holds nothing invisible, and may hold a secret.
	Reveals string
}

// char is a character and its offset in the text.
type char struct {
	r  rune
	at int
}

// Find returns the hidden text of each line, in order.
func Find(text string) []Text {
	var found []Text
	for from := 0; ; {
		at := nextInvisible(text, from)
		if at < 0 {
			return found
		}
		start := strings.LastIndexByte(text[:at], '\n') + 1
		line, _, _ := strings.Cut(text[start:], "\n")
		found = append(found, inLine(line, start)...)
		from = start + len(line)
	}
}

// nextInvisible decodes only what is not ASCII, which keeps ordinary files cheap.
func nextInvisible(text string, from int) int {
	for at := from; at < len(text); at++ {
		if text[at] < 0xC0 { // ASCII, or the middle of a character
			continue
		}
		if r, _ := utf8.DecodeRuneInString(text[at:]); isInvisible(r) {
			return at
		}
	}
	return -1
}

func inLine(text string, offset int) []Text {
	line := make([]char, 0, len(text))
	for at, r := range text {
		if r != byteOrderMark || offset+at > 0 {
			line = append(line, char{r, offset + at})
		}
	}
	rightToLeft := strings.ContainsFunc(text, isRightToLeft)
	found := slices.Concat(
		gather(Tags, tagRuns(line), spellTags),
		gather(Bidi, reorderings(line, rightToLeft), func([]rune) string { return reordered(line, rightToLeft) }),
		gather(ZeroWidth, zeroWidthRuns(line, rightToLeft), spellBits),
		gather(Selectors, selectorRuns(line), spellSelectors),
	)
	slices.SortStableFunc(found, func(a, b Text) int { return a.Start - b.Start })
	return found
}

// gather joins a line's runs, since one message may be spread among its words.
func gather(kind Kind, runs [][]char, spell func([]rune) string) []Text {
	if len(runs) == 0 {
		return nil
	}
	text := Text{Kind: kind, Start: runs[0][0].at}
	for _, run := range runs {
		text.Longest = max(text.Longest, len(run))
		for _, c := range run {
			text.Characters = append(text.Characters, c.r)
			text.End = c.at + utf8.RuneLen(c.r)
		}
	}
	text.Reveals = spell(text.Characters)
	return []Text{text}
}
