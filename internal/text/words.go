package text

import (
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// Number writes n with thousands separators: 24,000.
func Number[N int | int64](n N) string {
	return humanize.Comma(int64(n))
}

// Count writes n with an English noun in the right number: "1 file", "1,200 entries".
func Count(n int, noun string) string {
	return Number(n) + " " + english.PluralWord(n, noun, "")
}

// Size writes a number of bytes in decimal units: "512 B", "4.2 kB", "83 MB".
func Size[N int | int64](bytes N) string {
	return humanize.Bytes(uint64(max(bytes, 0)))
}

// List joins items as a sentence does: "a, b and c".
func List(items []string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}
