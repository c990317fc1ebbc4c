package secrets

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"unicode/utf8"
)

var (
	base64Chars = charsOf(letters + digits + "+/-_")
	hexChars    = charsOf(digits + "abcdefABCDEF")
	padding     = charsOf("=")
	lineBreak   = charsOf("\r\n")
)

const (
	// shortestEncoded is 18 bytes in base64, about the shortest that a key can be.
	shortestEncoded = 24
	// shortestWrapped is below the 64 or 76 characters at which tools wrap base64.
	shortestWrapped = 60
	// encodedMargin is how much of an encoded string around a secret counts as part of it.
	encodedMargin = 1024
)

// encoding is a way to write bytes as text. decode appends as much as it can read.
type encoding struct {
	name     string
	alphabet *charset
	// unit divides the length of a whole string, with its padding.
	unit   int
	decode func(out, run []byte) []byte
}

func encodingOf(run []byte) encoding {
	if hexChars.holdsAll(run) {
		return encoding{"hex", hexChars, 2, decodeHex}
	}
	return encoding{"base64", base64Chars, 4, decodeBase64}
}

// searchEncoded searches the base64 and hex strings that decode to text.
func (f *Finder) searchEncoded(text []byte, depth int) (matches []Match) {
	for run := nextRun(text, 0); run.len() > 0; run = nextRun(text, run.end) {
		// Nearly every run is a name or a path, which its first bytes give away.
		coding := encodingOf(run.in(text))
		if f.decoded[depth] = coding.decode(f.decoded[depth][:0], run.in(text)[:shortestEncoded]); !isText(f.decoded[depth]) {
			continue
		}
		run.end = coding.wrappedEnd(text, run)
		decoded := coding.decode(f.decoded[depth][:0], run.in(text))
		f.decoded[depth], run.end = decoded, padding.after(text, run.end, run.end+2)
		scale := float64(run.len()) / float64(len(decoded))
		for _, m := range f.search(decoded[:textLength(decoded)], depth+1) {
			m.Start = max(run.start, run.start+int(scale*float64(m.Start))-encodedMargin)
			m.End = min(run.end, run.start+int(scale*float64(m.End))+encodedMargin)
			m.Encoding = coding.name
			matches = append(matches, m)
		}
	}
	return matches
}

// nextRun returns the next run of base64 characters that is long enough, or an empty span.
// Such a run holds two steps of eight bytes with no space, quote or bracket, which rules out nearly all text at once.
func nextRun(text []byte, from int) span {
	const step, ones, highBits = 8, 0x0101010101010101, 0x8080808080808080
	last := uint64(highBits)
	for at := from; at+step <= len(text); at += step {
		word := binary.LittleEndian.Uint64(text[at:])
		outside := (word - ones*'+' | word) & highBits // set for a byte that is below "+" or is not ASCII
		if outside|last == 0 {
			if run := (span{base64Chars.before(text, at, from), base64Chars.after(text, at, len(text))}); run.len() >= shortestEncoded {
				return run
			}
		}
		last = outside
	}
	return span{}
}

// wrappedEnd follows a string over the lines into which it was wrapped.
func (e encoding) wrappedEnd(text []byte, first span) int {
	line := first
	for line.len() == first.len() && first.len() >= shortestWrapped && first.len()%4 == 0 {
		start := lineBreak.after(text, line.end, line.end+2)
		next := span{start, e.alphabet.after(text, start, len(text))}
		if next.len() == 0 || next.len() > first.len() || splitsWord(text, next.end) {
			break
		}
		// A short line may be the last, or the first word of what follows.
		end := padding.after(text, next.end, next.end+2)
		isWhole := (end-start)%e.unit == 0 && (end > next.end || !bytes.HasPrefix(text[end:], []byte(" ")))
		if next.len() < first.len() && (!isWhole || !endsInText(e.decode(nil, text[line.start:next.end]))) {
			break
		}
		line = next
	}
	return line.end
}

// endsInText allows for a first character that is cut in two.
func endsInText(tail []byte) bool {
	for len(tail) > 0 && !utf8.RuneStart(tail[0]) {
		tail = tail[1:]
	}
	return isText(tail)
}

func decodeHex(out, run []byte) []byte {
	for line := range bytes.FieldsSeq(run) {
		out, _ = hex.AppendDecode(out, line)
	}
	return out
}

func decodeBase64(out, run []byte) []byte {
	encoding := base64.RawStdEncoding
	if bytes.IndexByte(run, '-') >= 0 || bytes.IndexByte(run, '_') >= 0 {
		encoding = base64.RawURLEncoding
	}
	out, _ = encoding.AppendDecode(out, run)
	return out
}

// isText allows for a last character that is cut in two.
func isText(head []byte) bool {
	rest := head[textLength(head):]
	return len(head) > 0 && !utf8.FullRune(rest)
}

// textLength returns how many bytes at the start of data are UTF-8 with no control characters.
func textLength(data []byte) (length int) {
	for length < len(data) {
		r, size := utf8.DecodeRune(data[length:])
		if r == utf8.RuneError && size == 1 || r < ' ' && !spaceChars[r] {
			break
		}
		length += size
	}
	return length
}
