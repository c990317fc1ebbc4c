package secrets

import (
	"bytes"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"agy-audit/internal/lazy"
)

var (
	// stockEnders are the bytes that stockEnd lets follow a secret.
	stockEnders = charsOf(spaces + "`'\";\\")
	blobChars   = charsOf(letters + digits + "+/")

	// placeholders are what a manual writes where a key belongs, and its stock UUIDs. Each is
	// too long or too regular to turn up in a random key.
	placeholders = strings.Fields(`example placeholder redacted changeme change_me replaceme replace_me replace-me xxxxxxxx ***
		550e8400-e29b- -9dad-11d1- 123e4567-e89b-`)
	yourKey = lazy.Regexp(`your[a-z_-]{0,24}(?:api|key|token|secret|pass)`)
	// madeUp matches values that were typed along the keyboard, references to variables, and regular expressions.
	madeUp = lazy.Regexp(`(?i:12345678|abcdefg|qwerty|abc123|asdfgh)|^[$%]\w+%?$|\$[{(]|%\(|\{\w*\}|\{\{|^\[.*\]$|\[\^|\.\.\.|…`)
	// sampleClaims matches the token of jwt.io, and the fixed keys of a local Supabase.
	sampleClaims = lazy.Regexp(`"sub": ?"1234567890", ?"name": ?"John Doe"|"iss": ?"supabase-demo"`)
	// casedWords matches words in any of the ways in which people join them.
	casedWords = lazy.Regexp(`^(?:(?:(?:[A-Za-z][a-z]+)+[A-Z]*|[A-Z]*)(?:[_.-]|$))*$`)
	// samplePassword matches the passwords of tutorials and test set-ups.
	samplePassword = lazy.Regexp(`(?i)^[^a-z]*(?:(?:my|the|your|super|top|very|some|strong|secure|dev|local|db|app|user|admin|root|guest|test(?:ing)?|demo|dummy|fake|foo|bar|postgres|mysql|mongo|redis|rabbit|minio|hunter|token|s[e3]cr[e3]t|p[a@4]ss(?:w[o0]?r?d)?|pwd?)[^a-z]*)+$`)
)

// isFalseAlarm is true for what gitleaks' rules let through and is no secret. A user's rule is taken at its word.
func (c *candidate) isFalseAlarm() bool {
	value := c.value()
	switch {
	case c.rule.shape == wholeText:
		return false
	case isPlaceholder(value), isCountedOff(value[len(c.rule.prefixOf(string(value))):]), isSampleToken(value):
		return true
	case c.rule.added:
		// A reader has judged its value. After a prefix may come the words of a name.
		return c.rule.read == nil && 3*formOf(value).inWords > 2*len(value)
	case c.rule.byContext && madeUp().Match(value):
		return true
	case c.rule.ID == bearerID:
		return !looksRandom(value)
	case c.rule.byContext && !c.rule.generic:
		return isSampleLogin(value)
	case c.rule.generic && isPoorGuess(c.text[c.match.start:c.secret.start], value):
		return true
	}
	return c.isNameInCode()
}

// isPlaceholder searches word by word, since one regex for them all took 2% of a history's scan.
func isPlaceholder(value []byte) bool {
	lower := strings.ToLower(string(value))
	return slices.ContainsFunc(placeholders, func(word string) bool { return strings.Contains(lower, word) }) || yourKey().MatchString(lower)
}

// isCountedOff is true when most characters follow on from the one before, as in abc123def456.
func isCountedOff(value []byte) bool {
	steps := 0
	for i := 1; i < len(value); i++ {
		if value[i] == value[i-1]+1 {
			steps++
		}
	}
	return 5*steps > 3*len(value)
}

// isSampleToken is true for a JWT's header alone, which all tokens share, and for the tokens of tutorials.
func isSampleToken(value []byte) bool {
	if !bytes.HasPrefix(value, []byte("eyJ")) {
		return false
	}
	header, rest, _ := bytes.Cut(value, []byte("."))
	if len(rest) == 0 {
		const longestHeader = 64
		return len(header) <= longestHeader && bytes.Contains(decodeBase64(nil, header), []byte(`"alg"`))
	}
	claims, signature, _ := bytes.Cut(rest, []byte("."))
	return bytes.EqualFold(signature, []byte("signature")) || sampleClaims().Match(decodeBase64(nil, claims))
}

// isSampleLogin judges a password in a URL or a curl command, which may follow a user's name.
func isSampleLogin(value []byte) bool {
	password := bytes.Trim(value[bytes.IndexByte(value, ':')+1:], `"'`)
	if len(password) == 0 {
		password = bytes.Trim(value, `"':`) // some services take the key as the user's name
	}
	if decoded, err := url.PathUnescape(string(password)); err == nil {
		password = []byte(decoded)
	}
	return samplePassword().Match(password) || isWords(password)
}

// isWords is true for letters and separators that read as words, such as ACCESS_TOKEN or mysecret.
func isWords(value []byte) bool {
	if !casedWords().Match(value) || looksRandom(value) {
		return false
	}
	// Generated app passwords are 16 lower-case letters, of which few are vowels.
	vowels := 0
	for _, b := range value {
		if strings.IndexByte("aeiouAEIOU_.-", b) >= 0 {
			vowels++
		}
	}
	return len(value) < 16 || 3*vowels > len(value)
}

// isNameInCode guards the punctuation that we let follow a secret and gitleaks
// does not: in a program, a comma or a bracket follows a name.
func (c *candidate) isNameInCode() bool {
	const longerThanNames = 32
	if !c.rule.named && !c.rule.likeCode || c.secret.end == len(c.text) || stockEnders[c.text[c.secret.end]] {
		return false
	}
	return (c.rule.generic || c.secret.len() < longerThanNames) && !looksRandom(c.value())
}

// looksRandom tells a generated string from a name by how often it switches
// between digits and letters, or from lower to upper case.
func looksRandom(value []byte) bool {
	const shortest = 12
	switches := 0
	for i := 1; i < len(value); i++ {
		a, b := rune(value[i-1]), rune(value[i])
		if alphanumeric[a] && alphanumeric[b] && (unicode.IsDigit(a) != unicode.IsDigit(b) || unicode.IsLower(a) && unicode.IsUpper(b)) {
			switches++
		}
	}
	return len(value) >= shortest && 4*switches >= len(value)
}

// isInBlob is true for a token that is part of a long base64 string, where a short prefix turns up by chance.
func (c *candidate) isInBlob() bool {
	const around = 64
	if c.rule.named || c.rule.byContext || c.rule.shape == wholeText || !blobChars.holdsAll(c.value()) {
		return false
	}
	start, end := blobChars.before(c.text, c.secret.start, c.secret.start-around), blobChars.after(c.text, c.secret.end, c.secret.end+around)
	return end-start-c.secret.len() >= around
}

// isPropertyName is true for the text of <key> in a property list, which names the element that follows.
func (c *candidate) isPropertyName() bool {
	if !hasAt(c.text, c.secret.end, "</key>") {
		return false
	}
	next := spaceChars.after(c.text, c.secret.end+len("</key>"), c.secret.end+longestPassword)
	return slices.ContainsFunc(propertyValues, func(tag string) bool { return hasAt(c.text, next, tag) })
}

var propertyValues = []string{"<dict", "<array", "<string", "<data", "<date", "<integer", "<real", "<true", "<false"}
