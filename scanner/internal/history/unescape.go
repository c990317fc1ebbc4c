package history

import (
	"bytes"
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
		written, read := copyToEscape(out[w:], raw[r:])
		w, r = w+written, r+read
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

// copyToEscape copies raw up to an escape that it leaves to the caller. It may undo short ones on its way.
func copyToEscape(out, raw []byte) (w, r int) {
	if len(raw) > 0 && raw[0] == '\\' {
		return 0, 0
	}
	for r+len(block{}) <= len(raw) {
		written, read := unescapeBlock((*block)(out[w:]), (*block)(raw[r:]))
		if w, r = w+written, r+read; read < blockSize {
			return w, r
		}
	}
	plain, _, _ := bytes.Cut(raw[r:], []byte{'\\'})
	return w + copy(out[w:], plain), r + len(plain)
}

const blockSize = 64

// block is blockSize bytes, and room to overshoot them.
type block [2*blockSize + 1]byte

// unescapeBlock undoes the short escapes of a block, and stops early at any other.
//
// Source code has an escape every dozen bytes or so, and the processor cannot guess where. So all are marked at
// once, and a fixed amount is copied after each, whose excess the next copy overwrites. Taking the offsets modulo
// blockSize changes none of them, and spares the checks of bounds.
func unescapeBlock(out, raw *block) (written, read int) {
	type part = [16]byte
	var w, r uint
	for marks := backslashesIn(raw); r < blockSize; {
		at := uint(bits.TrailingZeros64(marks))
		to, from := (*[blockSize]byte)(out[w%blockSize:]), (*[blockSize]byte)(raw[r%blockSize:])
		*(*part)(to[0:]) = part(from[0:])
		*(*part)(to[16:]) = part(from[16:])
		*(*part)(to[32:]) = part(from[32:])
		*(*part)(to[48:]) = part(from[48:])
		w, r = w+at-r, at
		char := shortEscapes[raw[at%blockSize+1]]
		if marks == 0 || char == 0 {
			break
		}
		out[w%blockSize] = char
		w, r, marks = w+1, r+2, marks&^(0b11<<(at%blockSize))
	}
	return int(w), int(r)
}

// backslashesIn returns a bit for each byte of a block, which is set for a backslash.
func backslashesIn(b *block) uint64 {
	return backslashBits(b[0:]) | backslashBits(b[8:])<<8 | backslashBits(b[16:])<<16 | backslashBits(b[24:])<<24 |
		backslashBits(b[32:])<<32 | backslashBits(b[40:])<<40 | backslashBits(b[48:])<<48 | backslashBits(b[56:])<<56
}

// backslashBits is backslashesIn for eight bytes.
func backslashBits(b []byte) uint64 {
	const ones, lowBits, gather = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f, 0x0002040810204081
	word := binary.LittleEndian.Uint64(b) ^ ones*'\\' // backslashes become zero bytes
	return ^(word&lowBits + lowBits | word | lowBits) * gather >> 56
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
