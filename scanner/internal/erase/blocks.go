package erase

import (
	"bytes"

	"agy-audit/internal/lazy"
)

var (
	thinkingStart = lazy.Regexp(`"thinking": ?"`)
	signatureKey  = lazy.Regexp(`"signature": ?"[^"]`)
	// keyLine is a line of a PEM body, with any escaped signs. keyEnd is the short last one, before the footer.
	keyLine = lazy.Regexp(`(?:[A-Za-z0-9+/=]|\\+/|\\+u00(?:2[bBfF]|3[dD])){16,}`)
	keyEnd  = lazy.Regexp(`^(?:(?:\s|\\+[nr])+(?:\d+(?:\t|\\+t|→))?[A-Za-z0-9+/=]{1,15})+(?:\s|\\+[nr])+(?:\d+(?:\t|\\+t|→))?-----END`)
)

// markSigned marks the hits in a block of reasoning that has a signature. The provider would refuse it once changed.
func markSigned(text []byte, hits []hit) {
	if len(hits) == 0 || !bytes.Contains(text, []byte(`"signature"`)) {
		return
	}
	const nextKey = 64
	for _, key := range thinkingStart().FindAllIndex(text, -1) {
		end := key[1]
		for ; end < len(text) && text[end] != '"'; end++ {
			if text[end] == '\\' {
				end++
			}
		}
		before := text[bytes.LastIndexByte(text[:key[0]], '{')+1 : key[0]]
		after, _, _ := bytes.Cut(text[min(len(text), end):min(len(text), end+nextKey)], []byte("}"))
		if !signatureKey().Match(after) && !signatureKey().Match(before) {
			continue
		}
		for i, h := range hits {
			hits[i].isSigned = h.isSigned || key[1] <= h.start && h.start < end
		}
	}
}

// privateKeyAround returns the whole body of the PEM block that an offset lies in, to its footer or to where it is cut off.
func privateKeyAround(text []byte, at int, secret *Secret) (hit, bool) {
	// Headers may come before the body, and quotes or line numbers between its lines.
	const header, headerReach, between = "PRIVATE KEY", 1024, 256
	from := max(0, at-headerReach)
	i := bytes.LastIndex(text[from:at], []byte(header))
	if i < 0 {
		return hit{}, false
	}
	start := from + i + len(header)
	var mask []byte
	for end := start; ; end = start + len(mask) {
		rest := text[end:min(len(text), end+margin)]
		line := keyLine().FindIndex(rest)
		if line == nil || line[0] > between || end > at && bytes.ContainsAny(rest[:line[0]], "{}") || bytes.Contains(rest[:line[0]], []byte("-----END")) ||
			end > at && !bytes.Contains(rest[:line[0]+1], []byte(`\n`)) && !bytes.ContainsAny(rest[:line[0]], "\n ") {
			if last := keyEnd().Find(rest); last != nil {
				mask = append(mask, crossOut(last[:len(last)-len("-----END")])...)
			}
			break
		}
		line[0] += restOfEscape(text, end+line[0], true)
		if line[0] > 0 && rest[line[0]-1] == '\\' && bytes.IndexByte([]byte("nrt"), rest[line[0]]) >= 0 { // escaped twice
			line[0]++
		}
		mask = append(append(mask, rest[:line[0]]...), bytes.Repeat([]byte("x"), line[1]-line[0])...)
	}
	return hit{secret: secret, start: start, mask: mask}, start+len(mask) > at
}
