// Package text prepares words for people to read: it keeps scanned text from
// acting as anything but text, wraps it by display width and words numbers.
package text

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"agy-audit/internal/lazy"
)

// LogCommand starts a command that GitHub ("##[") or another CI service
// ("##vso[") obeys anywhere in a line of a job's log. Its group is all but the bracket.
var LogCommand = lazy.Regexp(`(##[a-z]*)\[`)

// Safe returns s as one line that neither a terminal nor a CI runner will obey.
// What cannot be seen is spelt out, as in "\x1b". Safe(Safe(s)) equals Safe(s).
func Safe(s string) string {
	s = Visible(s)
	if strings.Contains(s, "##") {
		s = LogCommand().ReplaceAllString(s, `$1\[`)
	}
	return guardLineStart(s)
}

// guardLineStart defuses a leading "::", which GitHub obeys even after white space.
func guardLineStart(line string) string {
	rest := strings.TrimLeftFunc(line, unicode.IsSpace)
	if !strings.HasPrefix(rest, "::") {
		return line
	}
	return line[:len(line)-len(rest)] + `\` + rest
}

// Visible spells out control characters, invisible ones and invalid bytes.
func Visible(s string) string {
	plain := 0
	for plain < len(s) && ' ' <= s[plain] && s[plain] < 0x7f {
		plain++
	}
	if rest := s[plain:]; rest == "" || utf8.ValidString(rest) && !strings.ContainsFunc(rest, Unprintable) {
		return s
	}
	var out strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, `\x%02x`, s[0])
		case Unprintable(r):
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			out.WriteRune(r)
		}
		s = s[size:]
	}
	return out.String()
}

// Unprintable reports whether r moves the cursor, reorders text or hides in it.
func Unprintable(r rune) bool {
	const zeroWidthNonJoiner, zeroWidthJoiner = '\u200c', '\u200d'
	switch {
	case r < utf8.RuneSelf:
		return r < ' ' || r == 0x7f
	case r == zeroWidthNonJoiner, r == zeroWidthJoiner:
		return false // Persian and emoji need them
	default:
		return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp)
	}
}

// Flatten turns each run of spaces, tabs and line ends into one space, and trims the ends.
func Flatten(s string) string {
	return strings.Join(strings.FieldsFunc(s, func(r rune) bool {
		return r == ' ' || r == '\t' || r == '\n' || r == '\r'
	}), " ")
}

// Line is Safe(Flatten(s)): a sentence, where a line end is only a space.
func Line(s string) string {
	return Safe(Flatten(s))
}

// Clip cuts s to at most limit UTF-16 code units, the unit of GitHub's limits, and marks the cut.
func Clip(s string, limit int) string {
	units, end := 0, 0
	for at, r := range s {
		if units < limit {
			end = at
		}
		if units += utf16.RuneLen(r); units > limit {
			return s[:end] + "…"
		}
	}
	return s
}
