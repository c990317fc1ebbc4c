package history

import (
	"bytes"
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
	for {
		i := bytes.IndexByte(raw, '\\')
		if i < 0 {
			return append(text, raw...), nil
		}
		text, raw = append(text, raw[:i]...), raw[i:]
		if more && len(raw) < longestEscape {
			return text, raw
		}
		if len(raw) > 1 && shortEscapes[raw[1]] != 0 {
			text, raw = append(text, shortEscapes[raw[1]]), raw[2:]
		} else if r, size := escapedRune(raw); size > 0 {
			text, raw = utf8.AppendRune(text, r), raw[size:]
		} else {
			text, raw = append(text, '\\'), raw[1:]
		}
	}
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
