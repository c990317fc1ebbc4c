// Package erase finds every copy of known secrets in the raw bytes of the conversation stores, and works out
// the masks to lay over them. It writes nothing.
package erase

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	"agy-audit/scanner/internal/history"
	"agy-audit/scanner/internal/secrets"
)

const (
	// Every third run of six bytes is looked up, which meets each piece of eight.
	gram, stride, shortestPiece = 6, 3, 8
	// A piece must have this many characters that are the secret's own: its start, as in a title, or any other.
	ownInStart, ownInOther = 4, 12
	filterBits             = 20
)

// needles is an index of spellings. It never changes, so goroutines may share it.
type needles struct {
	filter [1 << filterBits / 64]uint64
	grams  map[uint64][]anchor
	// short holds the spellings that the stride could step over.
	short   []*spelling
	byValue map[string]*Secret
	masker  *secrets.Masker
}

type anchor struct {
	*spelling
	at int
}

// hit is a copy at text[start:end()].
type hit struct {
	secret  *Secret
	start   int
	mask    []byte
	isPiece bool
	// isSigned is true in reasoning that the model's provider has signed.
	isSigned bool
}

func (h hit) end() int { return h.start + len(h.mask) }

func newNeedles(all []Secret, masker *secrets.Masker) *needles {
	n := &needles{grams: map[uint64][]anchor{}, byValue: map[string]*Secret{}, masker: masker}
	for i := range all {
		n.byValue[all[i].Value] = &all[i]
		for _, s := range spell(&all[i]) {
			n.add(s)
		}
	}
	return n
}

func (n *needles) add(s *spelling) {
	if len(s.text) < shortestPiece {
		n.short = append(n.short, s)
		return
	}
	// What other keys share is common in text, and no copy consists of that alone.
	last := len(s.text) - gram
	for at := max(0, min(s.shared+ownInStart-shortestPiece, last-stride+1)); at <= last; at++ {
		key := gramAt(s.text, at)
		n.grams[key] = append(n.grams[key], anchor{s, at})
		n.filter[slot(key)/64] |= 1 << (slot(key) % 64)
	}
}

// gramAt sets the bit that tells the letter cases apart.
func gramAt(text []byte, at int) uint64 {
	text = text[at : at+gram]
	return uint64(binary.LittleEndian.Uint32(text)) | uint64(binary.LittleEndian.Uint16(text[4:]))<<32 | 0x202020202020
}

func slot(key uint64) uint64 { return key * 0x9E3779B97F4A7C15 >> (64 - filterBits) }

// find returns the copies in a text, in order. thorough also asks the detector, which undoes one encoding inside another.
func (n *needles) find(text []byte, thorough bool) []hit {
	hits := n.findSpellings(text)
	// In protobuf the byte after a piece is a tag, which must not pass for the secret's next character.
	if slices.ContainsFunc(hits, func(h hit) bool { return h.isPiece }) && history.Message(text).IsBinary() {
		hits = slices.DeleteFunc(hits, func(h hit) bool { return h.isPiece })
		history.Message(text).EachString(func(offset int, field []byte) {
			for _, h := range n.findSpellings(field) {
				if h.start += offset; h.isPiece {
					hits = append(hits, h)
				}
			}
		})
	}
	if thorough {
		hits = append(hits, n.detect(text, hits)...)
	}
	slices.SortFunc(hits, func(a, b hit) int { return cmp.Or(a.start-b.start, b.end()-a.end()) })
	covered := 0
	hits = slices.DeleteFunc(hits, func(h hit) bool {
		defer func() { covered = max(covered, h.end()) }()
		return h.end() <= covered
	})
	markSigned(text, hits)
	return hits
}

func (n *needles) findSpellings(text []byte) (hits []hit) {
	// followed holds where the last run of each alignment ended, so that no run is followed twice.
	var followed map[anchor]int
	for at := 0; at+gram <= len(text); at += stride {
		key := gramAt(text, at)
		if n.filter[slot(key)/64]&(1<<(slot(key)%64)) == 0 {
			continue
		}
		for _, a := range n.grams[key] {
			if followed == nil {
				followed = map[anchor]int{}
			}
			if alignment := (anchor{a.spelling, at - a.at}); at >= followed[alignment] {
				from, to := a.run(text, at)
				if h, ok := n.judge(text, a.spelling, alignment.at, from, to); ok {
					hits, followed[alignment] = append(hits, h), h.end()
				}
			}
		}
	}
	for _, s := range n.short {
		for at, i := 0, 0; ; at += i + len(s.text) {
			if i = bytes.Index(text[at:], s.text); i < 0 {
				break
			}
			if h, ok := n.judge(text, s, at+i, 0, len(s.text)); ok {
				hits = append(hits, h)
			}
		}
	}
	return hits
}

// run returns the part of the spelling that the text has around an anchor, in any letter case.
func (a anchor) run(text []byte, at int) (from, to int) {
	origin := at - a.at
	same := func(i int) bool {
		return i >= 0 && i < len(a.text) && origin+i >= 0 && origin+i < len(text) && lower(text[origin+i]) == lower(a.text[i])
	}
	for from = a.at; same(from - 1); from-- { //nolint:revive // The condition does the work.
	}
	for to = a.at; same(to); to++ { //nolint:revive // As above.
	}
	return from, to
}

func lower(b byte) byte {
	if 'A' <= b && b <= 'Z' {
		return b | 0x20
	}
	return b
}

// judge decides whether s.text[from:to], which the text has at origin+from, is a copy.
func (n *needles) judge(text []byte, s *spelling, origin, from, to int) (hit, bool) {
	isPiece := to-from < len(s.text)
	switch {
	case s.IsPrivateKey && to-from < ownInOther:
		return hit{}, false
	case s.IsPrivateKey:
		return privateKeyAround(text, origin+from, s.Secret)
	case isPiece && !s.isCutOff(text, origin, from, to), !isPiece && isPlain(s.Value) && !n.isMarked(text, origin, s):
		return hit{}, false
	case isNumber(s.Value) && to-from > len("0.") && bytes.HasSuffix(bytes.TrimRight(text[:origin+from], " "), []byte(`":`)):
		// A number in JSON must stay one.
		return hit{secret: s.Secret, start: origin + from, mask: []byte("0." + strings.Repeat("0", to-from-len("0.")))}, true
	}
	from = min(to, from+restOfEscape(text, origin+from, isPiece))
	return hit{secret: s.Secret, start: origin + from, mask: s.mask[from:to], isPiece: isPiece}, true
}

// isCutOff tells a piece of the secret from another key that has the same characters here.
func (s *spelling) isCutOff(text []byte, origin, from, to int) bool {
	const stray = 2 // the letter of an escape, or a binary format's own bytes
	// The number of a bot or a team, which some keys hold, also stands by itself.
	if piece := strings.Trim(string(s.text[from:to]), "-:./_"); isNumber(piece) && strings.Contains(s.Value, piece) {
		return false
	}
	own, before, after := to-max(from, s.shared), 0, 0
	for from > 0 && before <= stray && origin+from-before > 0 && isKeyChar(text[origin+from-before-1]) {
		before++
	}
	for to < len(s.text) && after <= stray && origin+to+after < len(text) && isKeyChar(text[origin+to+after]) {
		after++
	}
	if own >= ownInOther*len(s.text)/len(s.Value) {
		return before <= stray && after <= stray && (after == 0 || to+after != len(s.text))
	}
	return !s.isEncoded && from == 0 && to >= shortestPiece && own >= ownInStart && after == 0
}

func isKeyChar(b byte) bool { return isAlphanumeric(b) || b == '_' || b == '-' }

func isAlphanumeric(b byte) bool { return 'a' <= lower(b) && lower(b) <= 'z' || '0' <= b && b <= '9' }

// isMarked says whether what stands around a plain password makes it one.
func (n *needles) isMarked(text []byte, at int, s *spelling) bool {
	const reach = 200
	start := max(0, at-reach)
	matches, _ := n.masker.Find("", text[start:min(len(text), at+len(s.text)+reach)])
	return slices.ContainsFunc(matches, func(m secrets.Match) bool { return m.Value == s.Value && start+m.Start <= at && at < start+m.End })
}

// restOfEscape counts the bytes at an offset that end a JSON escape, which a mask would break.
func restOfEscape(text []byte, at int, isPiece bool) int {
	startsEscape := func(i int) bool { return (i-len(bytes.TrimRight(text[:i], `\`)))%2 == 1 }
	for back := 0; back < len("u0000") && back <= at; back++ {
		if isPiece && text[at-back] == 'u' && startsEscape(at-back) {
			return len("u0000") - back
		}
	}
	if startsEscape(at) && bytes.IndexByte([]byte(`"\/bfnrtu`), text[at]) >= 0 {
		return 1
	}
	return 0
}

// detect returns the copies that only the detector sees. Of an encoded one, it takes the string around it too.
func (n *needles) detect(text []byte, known []hit) (hits []hit) {
	matches, _ := n.masker.Find("", text)
	for _, m := range matches {
		secret := n.byValue[m.Value]
		if secret != nil && !slices.ContainsFunc(known, func(h hit) bool { return h.secret == secret && h.start < m.End && m.Start < h.end() }) {
			start := m.Start + restOfEscape(text, m.Start, true)
			hits = append(hits, hit{secret: secret, start: start, mask: crossOut(text[start:max(start, m.End)])})
		}
	}
	return hits
}

// crossOut masks letters, digits and the signs of base64, and keeps each escape an escape.
func crossOut(text []byte) []byte {
	mask := bytes.Clone(text)
	for i := 0; i < len(mask); i++ {
		switch b := mask[i]; {
		case b == '\\':
			i += len(mask[i:]) - len(bytes.TrimLeft(mask[i:], `\`))
			if i+len("u0000") <= len(mask) && mask[i] == 'u' {
				i += copy(mask[i+1:], "0078")
			}
		case isKeyChar(b) || b == '+' || b == '/' || b == '=':
			mask[i] = 'x'
		}
	}
	return mask
}
