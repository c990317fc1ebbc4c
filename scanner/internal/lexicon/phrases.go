package lexicon

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Spelling is a text as lower-case words, each between spaces. So "don't" is " don t ".
type Spelling string

// Spell leaves out paths, so that src/old/a.ts says nothing of its neighbour.
func Spell(text string) Spelling {
	var words strings.Builder
	words.Grow(len(text) + len("  "))
	words.WriteByte(' ')
	for field := range strings.FieldsSeq(strings.ToLower(text)) {
		if strings.Contains(field, "/") && !strings.ContainsFunc(field, IsUnspaced) {
			words.WriteString("_ ")
			continue
		}
		for word := range strings.FieldsFuncSeq(field, func(r rune) bool { return !unicode.IsLetter(r) && (r < utf8.RuneSelf || !unicode.IsMark(r)) }) {
			words.WriteString(word)
			words.WriteByte(' ')
		}
	}
	return Spelling(words.String())
}

// First returns the first n words.
func (s Spelling) First(n int) Spelling {
	for i := 1; i < len(s); i++ {
		if s[i] == ' ' {
			if n--; n == 0 {
				return s[:i+1]
			}
		}
	}
	return s
}

// Last returns the last n words.
func (s Spelling) Last(n int) Spelling {
	for i := len(s) - 2; i > 0; i-- {
		if s[i] == ' ' {
			if n--; n == 0 {
				return s[i:]
			}
		}
	}
	return s
}

const initials = 32

// Phrases is a list of phrases for look-up. They match whole words, except in scripts without spaces.
type Phrases struct {
	byInitial [initials][]string
	unspaced  []string
}

// PhrasesOf splits a list, written as Spell would, at its commas.
func PhrasesOf(list string) *Phrases {
	p := &Phrases{}
	for phrase := range strings.SplitSeq(list, ",") {
		if phrase = strings.TrimSpace(phrase); strings.ContainsFunc(phrase, IsUnspaced) {
			p.unspaced = append(p.unspaced, phrase)
		} else {
			p.byInitial[phrase[0]%initials] = append(p.byInitial[phrase[0]%initials], phrase+" ")
		}
	}
	return p
}

// In says whether the words hold one of the phrases.
func (p *Phrases) In(s Spelling) bool {
	words, ascii := string(s), true
	for i := 1; i < len(words); i++ {
		ascii = ascii && words[i] < utf8.RuneSelf
		if words[i-1] != ' ' {
			continue
		}
		for _, phrase := range p.byInitial[words[i]%initials] {
			if strings.HasPrefix(words[i:], phrase) {
				return true
			}
		}
	}
	return !ascii && slices.ContainsFunc(p.unspaced, func(phrase string) bool { return strings.Contains(words, phrase) })
}
