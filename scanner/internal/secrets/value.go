package secrets

import (
	"bytes"
	"strings"

	"agy-audit/internal/lazy"
)

// bond is how firmly the syntax ties a value to its name. The looser it is, the more the value's own form must say.
type bond int

const (
	// nearName is a word that follows the name in a sentence or a list.
	nearName bond = iota
	// inCode is assigned without quotes, and so may be a variable or a call.
	inCode
	// asData is quoted, or stands in an environment variable, a flag or an element.
	asData
)

const shortestPassword, longestPassword, shortestToken = 6, 128, 16

var (
	digitChars = charsOf(digits)
	lowerChars = charsOf(letters[:26])
	upperChars = charsOf(letters[26:])
	// symbols are what people add to a password, and no name holds.
	symbols = charsOf("!@#$%^&*+?~")
	vowels  = charsOf("aeiouyAEIOUY")

	// otherThing matches what a telling name often holds instead: an address, a path, a date, a version, a colour, markup, a format or a list of settings.
	otherThing = lazy.Regexp(`://|^(?:~|\.{1,2}|[A-Za-z]:|\$\w+)[/\\][\w.]|^[\w.+-]+@(?:[a-z\d-]+\.)+[a-z]{2,}$|^[\w.-]+:\d{2,5}$|` +
		`^[v^~<>=]*\d+(?:[-.:/]\d+)+\w?[-+.\w:]*$|^(?i:arn:|urn:|vault:|env:|file:|enc[(\[]|0x[\da-f]{1,16}$|sha\d+[-:]|pbkdf2|scram-)|` +
		`\.(?:txt|json|ya?ml|pem|key|p12|pfx|jks|env|[jt]sx?|go|py|rb|rs|sh|md|html?|conf|ini|png|svg)\b|^<.*>$|</|^[-+].*\+$|^\+[a-z]\w*(?:[.(]|$)|^--|^[,;)]|%[-+#.\d]*[sdvqx]$|\\[dswxu]|\]\{\d|\(\?|` +
		`[,|;{&][A-Za-z_]{3,}\d?[:=(]|^!\d|&#\w+;|\$[A-Z_]{4,}|^\$\$|^#[\da-fA-F]{3,8}$|^~[a-z]|^\w+:[a-z_.*]{4,}|\[\w-\w`)
	colourList   = lazy.Regexp(`#[\da-fA-F]{3,8}[,;|]#[\da-fA-F]{3,8}\b`)
	passwordHash = lazy.Regexp(`^\$(?:\d\w?|y|argon2\w*|apr1|pbkdf2[\w-]*)\$`)
	// codeStart matches a call, an index, a literal or a field of a variable.
	codeStart = lazy.Regexp(`^[&*!@$(\[{<]*[A-Za-z_][\w.]*(?:[(\[{<]|::|->)|^[&*!@$]*[a-z_]\w*\??\.[A-Za-z_]|^[(\[{<]|^[&*$]\w+$`)
	// technical matches the words with a number in them that programs are full of.
	technical = lazy.Regexp(`(?i)(?:u?int|float|complex|[uif]|base|b|utf|sha|md|crc|aes|des|rsa|[hrep]s|p|ed|x|curve|pkcs|argon|pbkdf|blake|` +
		`oauth|https?|ipv|tlsv?|win|arm|amd|ec|s|v)[-_#]?(?:25519|1024|2048|4096|128|192|256|384|509|512|521|12|16|32|64|86|[1-8])|(?:rfc|iso|cve|pep)[-_]?[\d-]+`)
	// aboutSecrets matches the words of a name or a message that only speaks of a secret.
	aboutSecrets = lazy.Regexp(`(?i)pass(?:w|phrase|\b|_)|secret|token|credential|api.?key|dummy|sample|invalid|wrong|\btest|test\b`)
	// passphrase matches three words or more, and the four groups of an app password. One separator joins them all.
	passphrase = lazy.Regexp(`^[A-Za-z]{3,}\d*(?:(?:-[A-Za-z]{3,}\d*){2,}(?:-\d+)?|(?: [a-z]{4,}){3,}(?: \d+)?)$`)
	// plainTalk matches the small words of a message or a label, which a passphrase hardly has.
	plainTalk = lazy.Regexp(`(?i)\b(?:the|and|for|not|new|old|you|your|this|that|with|from|must|here|enter|please|key|auth|user|name|file|form|input|field|text|value|reset|login|required)\b`)
)

// isPassword says whether a value can be a password, be it generated or thought up.
func isPassword(value []byte, tie bond) bool {
	form := formOf(value)
	switch {
	case len(value) < shortestPassword || len(value) > longestPassword || tie < asData && len(value) < shortestPassword+2:
		return false
	case form.digits+form.symbols == 0 && form.turns < 3 && len(value) < shortestToken:
		return false // a word
	case form.digits+form.symbols == 0 && form.others > 0 && !bytes.ContainsAny(value, " -"):
		return false // a name in a program
	case isSomethingElse(value, tie):
		return false
	case passphrase().Match(value):
		return (tie > nearName || isLongPassphrase(value)) && !plainTalk().Match(value) && !aboutSecrets().Match(value)
	case bytes.IndexByte(value, ' ') >= 0:
		return false
	case form.digits < len(value) && (samplePassword().Match(value) || samplePassword().Match(withoutLeet(value))):
		return false
	case isGenerated(value):
		return true
	case form.digits == len(value):
		return tie == asData && entropy(value) > 2 || tie == inCode && entropy(value) > 2.5
	case form.symbols == 0 && aboutSecrets().Match(value), bytes.ContainsAny(value, `:|,;=(){}[]<>"'/\`):
		return false
	case lowerChars.holdsAll(value):
		return tie == asData && len(value) == shortestToken && !isWords(value) // an app password
	}
	return isThoughtUp(value, tie)
}

// isLongPassphrase is true for four words or more with hyphens between them, which is more than most names have.
func isLongPassphrase(value []byte) bool {
	return bytes.Count(value, []byte("-")) > 2 && passphrase().Match(value)
}

// withoutLeet spells out the digits and symbols that stand for letters in the middle of a word.
func withoutLeet(value []byte) []byte {
	const marks, meant = "@4$530", "aasseo"
	plain := bytes.Clone(value)
	for i := range bytes.LastIndexAny(value, letters) {
		if mark := strings.IndexByte(marks, value[i]); mark >= 0 && !upperChars[value[i+1]] {
			plain[i] = meant[mark]
		}
	}
	return plain
}

// isThoughtUp is true for letters with the digits or symbols that a site's rules make people add.
func isThoughtUp(value []byte, tie bond) bool {
	form := formOf(withoutJargon(value))
	switch {
	case form.upper+form.lower < 3 || form.upper+form.lower+form.digits < len(value)/2:
		return false
	case form.symbols > 0:
		return form.digits > 0 || tie == asData && form.upper > 0 && form.lower > 0
	case form.others > 0: // words joined as in a name
		return form.digits > 1 && (tie == asData || form.upper > 0 && form.lower > 0)
	}
	return form.digits > 1 || form.digits == 1 && tie == asData
}

// isToken says whether a value can be a key that a machine made.
func isToken(value []byte, tie bond) bool {
	if len(value) < shortestToken || tie == nearName && len(value) < shortestToken+4 || bytes.IndexByte(value, ' ') >= 0 {
		return false
	}
	// A long one without punctuation can be nothing else, which spares it the slow checks.
	return isGenerated(value) && (len(value) > 32 && partChars.holdsAll(value) && value[0] != '-' && !hasAt(value, 0, "sha") || !isSomethingElse(value, tie))
}

func isSomethingElse(value []byte, tie bond) bool {
	if isPlaceholder(value) || passwordHash().Match(value) || !isScrambled(value) && (madeUp().Match(value) || otherThing().Match(value)) {
		return true
	}
	if bytes.Count(value, []byte("#")) > 1 && colourList().Match(value) {
		return true // however scrambled it looks
	}
	isCode := tie < asData && codeStart().Match(value) && !isScrambled(value)
	return isCode || value[0] == '/' && !looksRandom(value)
}

// isLetterSoup is true for letters with too few vowels, or too many of the rare letters, to be words.
func isLetterSoup(value []byte) bool {
	voiced, rare := 0, 0
	for _, b := range value {
		if strings.IndexByte("aeiou", b) >= 0 {
			voiced++
		} else if strings.IndexByte("jqxzvk", b) >= 0 {
			rare++
		}
	}
	return voiced <= rare+3
}

// isScrambled is true for a generated password so full of symbols that a part of it may look like anything.
func isScrambled(value []byte) bool {
	form := formOf(value)
	hasFewWords := form.digits > 0 && 4*form.inWords < len(value) || form.upper > 3 && 2*form.inWords < len(value)
	return len(value) >= 12 && form.symbols > 0 && form.upper > 1 && form.lower > 1 && hasFewWords &&
		4*form.turns >= len(value) && !bytes.Contains(value, []byte("://")) && !hasAt(value, 0, "${") && !passwordHash().Match(value)
}

// isGenerated tells a random string from a name: little of it reads as words, and it keeps turning from one kind of character to another.
func isGenerated(value []byte) bool {
	random := func(f form) bool {
		total := f.upper + f.lower + f.digits
		return total >= 8 && f.turns >= max(3, total/8) && (5*f.inWords < 3*total || 3*f.turns > total && f.digits > 2)
	}
	return random(formOf(value)) && entropy(value) > 2.7 && random(formOf(withoutJargon(value)))
}

// withoutJargon drops words such as sha256 where they stand apart, as they do in a name.
func withoutJargon(value []byte) (rest []byte) {
	if form := formOf(value); len(value) >= 32 || form.digits == 0 || form.upper+form.lower == 0 {
		return value // the search is slow, and a long key has jargon in it by chance
	}
	done := 0
	for _, at := range technical().FindAllIndex(value, -1) {
		start, end := at[0], at[1]
		joined := start > 0 && alphanumeric[value[start-1]] && (upperChars[value[start-1]] && !lowerChars[value[start+1]] || !upperChars[value[start]])
		if !joined && end-start > 2 && (end == len(value) || !digitChars[value[end]]) {
			rest, done = append(rest, value[done:start]...), end
		}
	}
	return append(rest, value[done:]...)
}

// form counts the kinds of character in a value.
type form struct {
	upper, lower, digits, symbols, others int
	// turns counts the changes between digits, letters and symbols, and from lower to upper case.
	turns int
	// inWords counts the letters that stand in something that can be pronounced.
	inWords int
}

func formOf(value []byte) (f form) {
	for at := 0; at < len(value); {
		start, b := at, value[at]
		switch {
		case digitChars[b]:
			at = digitChars.after(value, at, len(value))
			f.digits += at - start
		case symbols[b]:
			at, f.symbols = at+1, f.symbols+1
		case !alphanumeric[b]:
			at, f.others = at+1, f.others+1
			continue
		default:
			capitals := upperChars.after(value, at, len(value))
			at = lowerChars.after(value, capitals, len(value))
			f.upper, f.lower = f.upper+capitals-start, f.lower+at-capitals
			if capitals > start && at > capitals { // in HTTPServer, the last capital starts the next word
				f.inWords += pronounced(value[start:capitals-1]) + pronounced(value[capitals-1:at])
			} else {
				f.inWords += pronounced(value[start:at])
			}
		}
		if start > 0 && (alphanumeric[value[start-1]] || symbols[value[start-1]]) {
			f.turns++
		}
	}
	return f
}

// pronounced returns the length of a run of letters if it can be a word, and otherwise 0.
func pronounced(word []byte) int {
	const shortest, mostConsonants = 3, 4
	voiced, consonants := 0, 0
	for _, b := range word {
		if consonants++; vowels[b] {
			voiced, consonants = voiced+1, 0
		} else if consonants > mostConsonants {
			return 0
		}
	}
	if len(word) < shortest || 6*voiced < len(word) || hexChars.holdsAll(word) {
		return 0
	}
	return len(word)
}
