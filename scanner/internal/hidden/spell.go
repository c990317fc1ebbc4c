package hidden

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// spellTags reads each tag as the ASCII character that it mirrors.
func spellTags(tags []rune) string {
	return visible(strings.Map(func(r rune) rune { return r - firstTag }, string(tags)))
}

// spellSelectors reads the 256 variation selectors as the 256 bytes.
func spellSelectors(selectors []rune) string {
	var data []byte
	for _, r := range selectors {
		value := r - firstSelector
		if r >= firstIdeographicSelector {
			value = r - firstIdeographicSelector + 16
		}
		data = append(data, byte(value&0xFF))
	}
	return asText(data)
}

// spellBits reads the two commonest characters as bits, either way round. Any
// others are taken to separate the bytes.
func spellBits(characters []rune) string {
	counts := map[rune]int{}
	var symbols []rune
	for _, r := range characters {
		if counts[r]++; counts[r] == 1 {
			symbols = append(symbols, r)
		}
	}
	if len(symbols) < 2 {
		return ""
	}
	slices.SortStableFunc(symbols, func(a, b rune) int { return counts[b] - counts[a] })
	if text := asText(bitsToBytes(characters, symbols[0], symbols[1])); text != "" {
		return text
	}
	return asText(bitsToBytes(characters, symbols[1], symbols[0]))
}

func bitsToBytes(characters []rune, zero, one rune) []byte {
	var data []byte
	bits := 0
	for _, r := range characters {
		if r != zero && r != one {
			continue
		}
		if bits%8 == 0 {
			data = append(data, 0)
		}
		bits++
		data[len(data)-1] <<= 1
		if r == one {
			data[len(data)-1] |= 1
		}
	}
	if bits%8 != 0 {
		return nil
	}
	return data
}

// reordered returns the line from its first reordering on, as a model reads it.
func reordered(line []char, rightToLeft bool) string {
	for len(line) > 0 && !reorders(line, rightToLeft) {
		line = line[1:]
	}
	var text strings.Builder
	for _, c := range line {
		text.WriteRune(c.r)
	}
	return visible(text.String())
}

// asText returns decoded bytes only if they are text, and so likely to be the message.
func asText(data []byte) string {
	isBinary := func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) }
	if !utf8.Valid(data) || strings.ContainsFunc(string(data), isBinary) {
		return ""
	}
	return visible(string(data))
}

// visible keeps what prints, on one line.
func visible(text string) string {
	text = strings.Map(func(r rune) rune {
		if isInvisible(r) || !unicode.IsGraphic(r) && !unicode.IsSpace(r) {
			return -1
		}
		return r
	}, text)
	return strings.Join(strings.Fields(text), " ")
}
