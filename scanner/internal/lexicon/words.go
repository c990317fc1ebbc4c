// Package lexicon splits text into words and sentences, and looks words up in lists.
package lexicon

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// IsNoBreakSpace holds for the spaces that word processors, web pages and a held Option key leave in a text.
func IsNoBreakSpace(r rune) bool { return r == '\u00A0' || r == '\u2007' || r == '\u202F' }

// HasNoBreakSpace says whether a text holds one.
func HasNoBreakSpace(text string) bool {
	return strings.Contains(text, "\u00A0") || strings.Contains(text, "\u2007") || strings.Contains(text, "\u202F")
}

// WordRanges yields each run of letters and digits. In Chinese and Japanese, each character is a word.
func WordRanges(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		start := -1
		for i, r := range text {
			alone := r >= '\u3040' && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
			if !alone && IsWordRune(r) {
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

// IsWordRune holds for letters, digits and the marks that belong to them.
func IsWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|' ' && r|' ' <= 'z' || '0' <= r && r <= '9'
	}
	return unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mn, unicode.Mc) && !unicode.Is(unicode.Variation_Selector, r)
}

// IsUnspaced holds for the scripts in which no space need part a word from the next, or from its ending.
func IsUnspaced(r rune) bool {
	return r >= '\u0E00' &&
		(r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer))
}

// Words returns the words of a text in lower case.
func Words(text string) []string {
	text = strings.ToLower(text)
	var all []string
	for start, end := range WordRanges(text) {
		all = append(all, text[start:end])
	}
	return all
}

// Set is a list of words for look-up.
type Set map[string]bool

// SetOf splits a list at its spaces.
func SetOf(list string) Set {
	s := make(Set, strings.Count(list, " ")+1)
	for word := range strings.FieldsSeq(list) {
		s[word] = true
	}
	return s
}

// HoldsAny says whether one of the words is in the set.
func (s Set) HoldsAny(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return s[word] })
}

// Stems are parts of words, of which a pattern needs one to match. Looking for them spares most texts the pattern.
type Stems []string

// StemsOf splits a list in lower case at its spaces.
func StemsOf(list string) Stems { return strings.Fields(list) }

// In says whether a text holds one of the stems, in any case.
func (s Stems) In(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(s, func(stem string) bool { return strings.Contains(text, stem) })
}
