package text

import (
	"strings"
	"unicode/utf8"

	"github.com/olekukonko/tablewriter/pkg/twwidth"

	"agy-audit/internal/lazy"
)

// quotedCommand matches a command with a flag, in quotes, with the space before it and any punctuation after.
var quotedCommand = lazy.Regexp(` "[a-z][^"]* --[^"]*"\S*`)

// Width is the number of terminal columns that s takes, as the tables count
// them. Colour codes take none.
func Width(s string) int {
	if strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' }) {
		return twwidth.Width(s)
	}
	return len(s)
}

// Pad fills s with spaces on the right, up to width columns.
func Pad(s string, width int) string {
	return s + strings.Repeat(" ", max(0, width-Width(s)))
}

// Shorten returns Safe(s), cut to width columns with an ellipsis if it is longer.
func Shorten(s string, width int) string {
	s = Safe(s)
	if Width(s) <= width {
		return s
	}
	return s[:fitting(s, width-Width("…"))] + "…"
}

// Wrap breaks s into Safe lines of at most width columns. It breaks at spaces
// and between Chinese or Japanese characters, and inside a word only when the
// word is longer than a line. A quoted command moves to the next line whole, so
// that it can be copied. An empty s gives no lines.
func Wrap(s string, width int) []string { return WrapAroundPaths(s, width, width) }

// WrapAroundPaths is Wrap, but a path of up to pathWidth columns stays whole on a longer line of its own.
func WrapAroundPaths(s string, width, pathWidth int) []string {
	// A guarded "::" needs three columns, and a wide character two.
	width = max(width, 4)
	var lines []string
	for rest := Line(s); rest != ""; {
		end := lineEnd(rest, width)
		if word, _, _ := strings.Cut(rest, " "); end < len(word) && strings.Contains(word, "/") && Width(word) <= pathWidth {
			end = len(word)
		}
		lines = append(lines, strings.TrimRight(rest[:end], " "))
		rest = guardLineStart(strings.TrimLeft(rest[end:], " "))
	}
	return lines
}

// lineEnd is the offset at which the first line of s ends.
func lineEnd(s string, width int) int {
	limit := fitting(s, width)
	if limit == len(s) {
		return limit
	}
	for _, span := range quotedCommand().FindAllStringIndex(s[:min(len(s), limit+utf8.UTFMax*width)], -1) {
		if start, end := span[0], span[1]; 0 < start && start < limit && limit < end && Width(s[start:end]) <= width+1 {
			limit = start
		}
	}
	for at := limit; at > 0; {
		before, size := utf8.DecodeLastRuneInString(s[:at])
		after, _ := utf8.DecodeRuneInString(s[at:])
		if mayBreak(before, after) {
			return at
		}
		at -= size
	}
	if slash := strings.LastIndexByte(s[:limit], '/'); slash > limit/2 {
		return slash + 1
	}
	return limit
}

func mayBreak(before, after rune) bool {
	const neverFirst = "，。、；：？！）」』》"
	if after == ' ' {
		return true
	}
	return runeWidth(before) == 2 && runeWidth(after) == 2 && !strings.ContainsRune(neverFirst, after)
}

// fitting is the length in bytes of the longest start of s that fits in width
// columns. Accents stay with their letter, as they take no column.
func fitting(s string, width int) int {
	for at, r := range s {
		if width -= runeWidth(r); width < 0 {
			return at
		}
	}
	return len(s)
}

func runeWidth(r rune) int {
	if r < utf8.RuneSelf {
		return 1
	}
	return twwidth.Width(string(r))
}
