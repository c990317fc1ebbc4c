package secrets

import (
	"slices"
)

// keptByMask holds the bytes that give a text its lines and strings.
var keptByMask = charsOf(spaces + `"'`)

// Mask overwrites a secret in place with "x". It keeps white space, quotes and the
// backslashes before quotes, so that offsets hold and YAML and JSON still parse.
func Mask(secret []byte) {
	beforeQuote := false
	for i, b := range slices.Backward(secret) {
		beforeQuote = b == '"' || b == '\'' || beforeQuote && b == '\\'
		if !beforeQuote && !keptByMask[b] {
			secret[i] = 'x'
		}
	}
}

// maskAll overwrites each match in text.
func maskAll(text []byte, matches []Match) {
	done := 0
	for _, m := range matches {
		if m.End > done {
			Mask(text[max(m.Start, done):m.End])
			done = m.End
		}
	}
}

var unbroken = charsOf(letters + digits + "_-+/.~@%!#$^&*|")

// maskLongWords overwrites whatever is long enough to be a secret. It is for a
// text that passed a cap, in which some secrets are not known.
func maskLongWords(text []byte) {
	const shortestSecret = 10
	for at := 0; at < len(text); at++ {
		word := span{at, unbroken.after(text, at, len(text))}
		if word.len() >= shortestSecret {
			Mask(word.in(text))
		}
		at = word.end
	}
}

// Context returns the line that holds matches[i], with every secret on it replaced
// by one "*". It tells places apart. For a match of the base rules it takes only
// their matches for secrets, so that its fingerprint stays what it has always been.
func Context(text []byte, matches []Match, i int) []byte {
	const reach, mostNear = 200, 64
	if _, isBase := matches[i].Base(); isBase {
		before := bases(matches[max(0, i-mostNear):i])
		matches, i = slices.Concat(before, bases(matches[i:min(len(matches), i+mostNear)])), len(before)
	}
	line := lineAround(text, span{matches[i].Start, matches[i].End}, reach)
	for i > 0 && matches[i-1].End > line.start {
		i--
	}
	var context []byte
	at := line.start
	for _, m := range matches[i:] {
		if m.Start >= line.end {
			break
		}
		context = append(append(context, text[at:max(at, m.Start)]...), '*')
		at = min(max(at, m.End), line.end)
	}
	return append(context, text[at:line.end]...)
}

// bases returns what the base rules alone give of some matches.
func bases(matches []Match) (found []Match) {
	for _, m := range matches {
		if base, ok := m.Base(); ok {
			found = append(found, base)
		}
	}
	return found
}
