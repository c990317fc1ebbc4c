package secrets

import (
	"bytes"

	"agy-audit/internal/lazy"
)

var (
	keyChars  = charsOf(letters + digits + "+/=")
	keyFooter = lazy.Regexp(`^-----(?i:END[ A-Z0-9_-]{0,100}?KEY(?: BLOCK)?)-----`)
)

const (
	// keyLine is the shortest run that counts as key material; PEM lines have 64 characters.
	keyLine = 40
	// shortestKey is the body of an Ed25519 key.
	shortestKey = 64
	// keyIdentity is how much of the body tells keys apart: it reaches past the fixed
	// start of each format, and a copy that is cut off later still counts as the same key.
	keyIdentity = 160
	// Headers such as "Proc-Type" may come before the body, and quotes or line numbers between its lines.
	keyHeaders, keyMargin = 256, 120
)

// readPrivateKey reads the body that follows a BEGIN line, to its END line or to
// wherever it is cut off. identity is empty when there is no body, as in a program
// that only mentions the line.
func readPrivateKey(text []byte, from int) (end int, identity string) {
	var body []byte
	end, margin := from, keyHeaders
	for at := from; at < min(len(text), end+margin); {
		if bytes.HasPrefix(text[at:], []byte("-----")) {
			if footer := keyFooter().Find(text[at:min(len(text), at+keyMargin)]); footer != nil {
				end = at + len(footer)
			}
			break
		}
		run := span{at, keyChars.after(text, at, len(text))}
		switch {
		case run.len() >= keyLine && entropy(run.in(text)) > 3:
			body = append(body, run.in(text)[:min(run.len(), keyIdentity-len(body))]...)
			end, margin = run.end, keyMargin
		case len(body) > 0 && run.len() > 0 && len(bytes.TrimSpace(text[end:at])) == 0 && bytes.IndexByte(text[end:at], '\n') >= 0:
			end = run.end // a short last line
		}
		at = max(run.end, at+1)
	}
	if len(body) < shortestKey {
		return from, ""
	}
	return end, string(body)
}
