package secrets

import (
	"bytes"
	"strconv"
	"unicode"
	"unicode/utf8"
)

// escapeStarts begin a backslash escape, a percent escape and a terminal's colour code.
const escapeStarts = "\\%\x1b"

// escapeContext is how much plain text around an escape is searched with it: enough for a name and an operator.
const escapeContext = 96

var (
	backslashes = charsOf(`\`)
	colourCodes = charsOf(digits + ";")
	// tokenChars are those at which a region does not end, lest it cut a secret in two.
	tokenChars = charsOf(letters + digits + "_-+/=.~:@")
)

// searchEscaped searches the parts of text that have escapes, with the escapes undone.
func (f *Finder) searchEscaped(text []byte, depth int) (matches []Match) {
	for _, region := range escapedRegions(text) {
		raw := region.in(text)
		f.decoded[depth] = unescape(f.decoded[depth][:0], raw, nil)
		found := f.search(f.decoded[depth], depth+1)
		if len(found) == 0 {
			continue
		}
		var origins []int32
		unescape(f.decoded[depth][:0], raw, &origins)
		for _, m := range found {
			m.Start, m.End, m.unescaped = region.start+int(origins[m.Start]), region.start+int(origins[m.End]), true
			matches = append(matches, m)
		}
	}
	return matches
}

// escapedRegions returns the escapes of a text with what stands around them on their lines.
func escapedRegions(text []byte) (regions []span) {
	// Three searches for one byte are much faster than one search for three.
	next := [len(escapeStarts)]int{-1, -1, -1}
	for from := 0; ; {
		for i, at := range next {
			if at < from {
				next[i] = indexFrom(text, from, escapeStarts[i])
			}
		}
		at := min(next[0], next[1], next[2])
		if at == len(text) {
			return regions
		}
		_, size := escapeAt(text[at:])
		if size == 0 {
			from = max(at+1, backslashes.after(text, at, len(text)))
			continue
		}
		from = at + size
		regions = addRegion(regions, text, span{at, from})
	}
}

func indexFrom(text []byte, from int, b byte) int {
	if i := bytes.IndexByte(text[from:], b); i >= 0 {
		return from + i
	}
	return len(text)
}

// addRegion adds an escape with its context, joined to the last region if they touch.
func addRegion(regions []span, text []byte, escape span) []span {
	var last span
	if len(regions) > 0 {
		last = regions[len(regions)-1]
	}
	if escape.end+escapeContext <= last.end {
		return regions
	}
	region := lineAround(text, escape, escapeContext)
	region.start = tokenChars.before(text, region.start, last.end)
	region.end = tokenChars.after(text, max(region.end, last.end), len(text))
	if len(regions) == 0 || region.start > last.end {
		return append(regions, region)
	}
	regions[len(regions)-1].end = region.end
	return regions
}

// unescape appends raw to out with its escapes undone. If origins is not nil, it
// gets the offset in raw of each byte that is added, and of the end.
func unescape(out, raw []byte, origins *[]int32) []byte {
	for at := 0; at <= len(raw); {
		plain := notEscapeStart.after(raw, at, len(raw))
		out = append(out, raw[at:plain]...)
		for ; origins != nil && at < plain; at++ {
			*origins = append(*origins, int32(at))
		}
		if at = plain; at == len(raw) {
			break
		}
		before := len(out)
		r, size := escapeAt(raw[at:])
		switch {
		case size == 0:
			size = max(1, backslashes.after(raw, at, len(raw))-at)
			out = append(out, raw[at])
		case r != nothing:
			out = utf8.AppendRune(out, r)
		}
		for ; origins != nil && before < len(out); before++ {
			*origins = append(*origins, int32(at)) //nolint:gosec // A record has a few megabytes at most.
		}
		at += size
	}
	if origins != nil {
		*origins = append(*origins, int32(len(raw))) //nolint:gosec // As above.
	}
	return out
}

var notEscapeStart = func() *charset {
	set := charsOf(escapeStarts)
	for b := range set {
		set[b] = !set[b]
	}
	return set
}()

// nothing is what a colour code stands for.
const nothing rune = -1

// escapeAt reads the escape that starts text. Its size is 0 if there is none.
func escapeAt(text []byte) (r rune, size int) {
	switch text[0] {
	case '%':
		// Only ASCII can be part of a secret, and "%02x" is a format.
		if r, ok := hexRune(text[1:], 2); ok && r < unicode.MaxASCII && (r >= ' ' || spaceChars[r]) {
			return r, len("%20")
		}
	case '\x1b':
		if end := colourCodes.after(text, 2, 32); end < len(text) && text[1] == '[' && (text[end] == 'm' || text[end] == 'K') {
			return nothing, end + 1
		}
	case '\\':
		// Each level of JSON doubles the backslashes, so a run of any length counts as one.
		run := backslashes.after(text, 0, len(text))
		if r, size := backslashEscape(text[run:]); size > 0 {
			return r, run + size
		}
	}
	return 0, 0
}

// backslashEscape reads what follows a backslash.
func backslashEscape(text []byte) (r rune, size int) {
	if len(text) == 0 {
		return 0, 0
	}
	switch text[0] {
	case 'n':
		return '\n', 1
	case 'r':
		return '\r', 1
	case 't':
		return '\t', 1
	case '"', '\'', '/', '_': // Markdown escapes the underscore
		return rune(text[0]), 1
	case 'x':
		if r, ok := hexRune(text[1:], 2); ok {
			return r, len("x20")
		}
	case 'u':
		if r, ok := hexRune(text[1:], 4); ok {
			return r, len("u0020")
		}
	}
	return 0, 0
}

// hexRune reads a character's number. Half of a surrogate pair comes out as U+FFFD, which is in no secret.
func hexRune(text []byte, width int) (rune, bool) {
	if len(text) < width || !hexChars.holdsAll(text[:width]) {
		return 0, false
	}
	number, err := strconv.ParseUint(string(text[:width]), 16, 16)
	return rune(number), err == nil
}
