package history

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	unitEscape    = len(`\u0000`)
	longestEscape = 2 * unitEscape // a surrogate pair
)

var shortEscapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// appendUnescaped undoes the JSON escapes in raw without parsing it, so that a
// key stays beside its value and a torn line is still read. A bad escape stays
// as it is. If more is to come, an escape that may be cut short is left in rest.
func appendUnescaped(text, raw []byte, more bool) (_, rest []byte) {
	// Unescaping never lengthens a text, so there is room to copy ahead of an escape.
	out, w, r := slices.Grow(text, len(raw))[:len(text)+len(raw)], len(text), 0
	for {
		n := copyPlain(out[w:], raw[r:])
		w, r = w+n, r+n
		escape := raw[r:]
		if len(escape) == 0 || more && len(escape) < longestEscape {
			return out[:w], escape
		}
		if len(escape) > 1 && shortEscapes[escape[1]] != 0 {
			out[w] = shortEscapes[escape[1]]
			w, r = w+1, r+2
		} else if char, size := escapedRune(escape); size > 0 {
			w, r = w+utf8.EncodeRune(out[w:], char), r+size
		} else {
			out[w] = '\\'
			w, r = w+1, r+1
		}
	}
}

// copyPlain copies raw up to its first backslash, and returns how much that is.
// Source code has an escape every few dozen bytes. At that length, testing eight
// bytes while copying them takes about a third less time than bytes.IndexByte and copy.
func copyPlain(out, raw []byte) (n int) {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	for ; n+8 <= len(raw); n += 8 {
		word := binary.LittleEndian.Uint64(raw[n : n+8])
		binary.LittleEndian.PutUint64(out[n:n+8], word)
		word ^= ones * '\\' // backslashes become zero bytes
		if zeros := (word - ones) &^ word & highBits; zeros != 0 {
			return n + bits.TrailingZeros64(zeros)/8
		}
	}
	for ; n < len(raw) && raw[n] != '\\'; n++ {
		out[n] = raw[n]
	}
	return n
}

// escapedRune reads one \u escape, or two that make a pair. The size is 0 if there is none.
func escapedRune(raw []byte) (r rune, size int) {
	first, ok := escapedUnit(raw)
	if !ok {
		return 0, 0
	}
	if utf16.IsSurrogate(first) {
		second, _ := escapedUnit(raw[unitEscape:])
		if pair := utf16.DecodeRune(first, second); pair != utf8.RuneError {
			return pair, longestEscape
		}
	}
	return first, unitEscape
}

func escapedUnit(raw []byte) (unit rune, ok bool) {
	if len(raw) < unitEscape || raw[0] != '\\' || raw[1] != 'u' {
		return 0, false
	}
	for _, c := range raw[2:unitEscape] {
		switch lower := c | 0x20; {
		case '0' <= c && c <= '9':
			unit = unit<<4 | rune(c-'0')
		case 'a' <= lower && lower <= 'f':
			unit = unit<<4 | rune(lower-'a'+10)
		default:
			return 0, false
		}
	}
	return unit, true
}
