package erase

import (
	"bytes"
	"strings"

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
	const header, headerReach, footer = "PRIVATE KEY", 1024, "-----END"
	from := max(0, at-headerReach)
	i := bytes.LastIndex(text[from:at], []byte(header))
	if i < 0 {
		return hit{}, false
	}
	start := from + i + len(header)
	var mask, body []byte
	for {
		rest := text[start+len(mask) : min(len(text), start+len(mask)+margin)]
		line := keyLine().FindIndex(rest)
		if line == nil || !joinsLines(rest[:line[0]], start+len(mask) <= at) {
			mask = append(mask, crossOut(bytes.TrimSuffix(keyEnd().Find(rest), []byte(footer)))...)
			break
		}
		if line[0] > 0 && rest[line[0]-1] == '\\' { // the letter of an escape
			line[0] += max(1, restOfEscape(rest, line[0], true))
		}
		mask = append(append(mask, rest[:line[0]]...), bytes.Repeat([]byte("x"), line[1]-line[0])...)
		body = append(body, rest[line[0]:line[1]]...)
	}
	// Keys of one kind have much in common, so only the whole start tells them apart.
	signs := strings.NewReplacer(`\u002b`, "+", `\u002B`, "+", `\u002f`, "/", `\u002F`, "/", `\u003d`, "=", `\u003D`, "=", `\`, "")
	return hit{secret: secret, start: start, mask: mask}, strings.Contains(signs.Replace(string(body)), secret.Value)
}

// joinsLines says whether a body goes on past a gap. Headers may come before it, and quotes or line numbers between its lines.
func joinsLines(gap []byte, isEarly bool) bool {
	const longest = 256
	breaksLine := bytes.ContainsAny(gap, "\n \\")
	return len(gap) <= longest && !bytes.Contains(gap, []byte("-----END")) && (isEarly || breaksLine && !bytes.ContainsAny(gap, "{}:"))
}
