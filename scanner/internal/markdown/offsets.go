package markdown

import (
	"sort"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"agy-audit/scanner/internal/lexicon"
)

// shift says that from the offset at on, the written text is ahead by so many bytes.
type shift struct{ at, by int }

// plainSpaces replaces each no-break space, but for one in a link's target, which is part of a file's name.
func plainSpaces(text string) (string, []shift) {
	if !lexicon.HasNoBreakSpace(text) {
		return text, nil
	}
	var plain strings.Builder
	var shifts []shift
	copied, inTarget := 0, false
	for i, r := range text {
		inTarget = r == '(' && i > 0 && text[i-1] == ']' || inTarget && r != ')' && r > ' '
		if lexicon.IsNoBreakSpace(r) && !inTarget {
			plain.WriteString(text[copied:i])
			plain.WriteByte(' ')
			copied = i + utf8.RuneLen(r)
			shifts = append(shifts, shift{plain.Len(), copied - plain.Len()})
		}
	}
	return plain.String() + text[copied:], shifts
}

// Written turns an offset in Text into one in the text as it was written.
func (d *Document) Written(offset int) int {
	if i := sort.Search(len(d.shifts), func(i int) bool { return d.shifts[i].at > offset }); i > 0 {
		return offset + d.shifts[i-1].by
	}
	return offset
}

// Plain is the inverse of Written.
func (d *Document) Plain(written int) int {
	if i := sort.Search(len(d.shifts), func(i int) bool { return d.shifts[i].at+d.shifts[i].by > written }); i > 0 {
		return written - d.shifts[i-1].by
	}
	return written
}

// Columns is the length of a text in UTF-16 code units, which is what the columns of a span count.
func Columns(text string) (n int) {
	for _, r := range text {
		n += utf16.RuneLen(r)
	}
	return n
}
