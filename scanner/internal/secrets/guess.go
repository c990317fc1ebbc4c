package secrets

import (
	"bytes"
	"strings"

	"agy-audit/internal/lazy"
)

var (
	// publicName matches the end of a name whose value is random and no secret: a digest, an ID, a cursor.
	publicName = lazy.Regexp(`(?:(?i:\b(?:h1|md5|sha-?\d+)|address|[_.-]id|(?:page|continuation)[_-]?token|` +
		`(?:cache|idempotency|partition|publishable|resource|site|websocket)[_-]?key)|[a-z]I[Dd])\W*$`)
	// privateName matches the end of a name whose value is a secret even if it is an ID or made of words.
	privateName = lazy.Regexp(`(?i)(?:passw(?:or)?d|(?:secret|session)[_-]?id)\W*$`)
	// namePart matches what stands between the separators of a name or a path: words, at most one number, or very little.
	namePart = lazy.Regexp(`^(?:\w{0,4}|(?:[A-Z]?[a-z]{2,}|[A-Z]{2,}){0,4}\d*(?:[A-Z]?[a-z]{2,})?)$`)
	// notHex matches three lower-case letters that cannot all be hex digits.
	notHex = lazy.Regexp(`[g-z][a-z]{2}|[a-z][g-z][a-z]|[a-z]{2}[g-z]`)
)

// isPoorGuess is true when a generic match is no secret. name has the operator and any quote.
func isPoorGuess(name, value []byte) bool {
	const longerThanNames = 32
	if privateName().Match(name) {
		return false
	}
	isArgument := bytes.HasSuffix(name, []byte(", ")) && bytes.IndexByte(value, '.') > 0 && len(value) < longerThanNames
	isChoice := bytes.IndexByte(value, '/') > 0 && isWords(bytes.ReplaceAll(value, []byte("/"), []byte("_"))) // READ/WRITE/DELETE
	return isArgument || isChoice || publicName().Match(name) || isPhrase(value)
}

// isPhrase is true for words and small numbers with separators between them, such as win32api.RegEnumKey.
func isPhrase(value []byte) bool {
	words := 0
	for part := range bytes.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune("_.-/", r) }) {
		if !namePart().Match(part) {
			return false
		}
		if notHex().Match(part) {
			words++
		}
	}
	return words > 1
}
