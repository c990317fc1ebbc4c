package secrets

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"agy-audit/internal/lazy"
)

var (
	// isLink holds the words that lead from a name to its value, and isFiller those that may stand after one.
	isLink     = wordSet("is was are be to as it's its 's by là la thành thanh ist lautet est es é è это adalah jest är je 0 = - – — ->")
	isFiller   = wordSet("now still just currently actually set always")
	plainProse = charsOf(letters + " .,:;'()_-")
	// namedAfter matches the way from a value to a name that follows it: "… is the admin password".
	namedAfter = lazy.Regexp(`(\S{6,}) (?:is|as|for|là|làm) (?:(?:the|my|our|a) )?(?:\w+ )?$`)
)

// firstUnlinked starts the scripts after Cyrillic, of whose links isLink has none.
const firstUnlinked = 0x530

// inSentence reads the value in "the password for staging is …". In Chinese, Japanese and Korean,
// which have many such links and no spaces around them, any value that follows their script counts.
func (b *binding) inSentence(at int) bool {
	const mostWords, reach = 9, 120
	linked, limit := b.foreign, min(len(b.text), at+reach)
	if at == limit || !b.foreign && (!b.sentenceGoesOn(at) || !b.takesWords && !mayHoldValue(b.text[at:limit])) {
		return false
	}
	for n := range mostWords {
		if at = b.skipBlanks(at); at >= limit || b.text[at] < ' ' {
			return linked && n > 0 && at < limit && b.takeBelow(":", at)
		}
		if linked && b.take(at, nearName) {
			return true
		}
		word, ideographs := wordAt(b.text[at:limit])
		at += len(word)
		last, _ := utf8.DecodeLastRune(word)
		switch {
		case strings.ContainsRune(".?!;。？！；{}(=", last) && (len(word) > 1 || n == 0) || last == '{':
			return false
		case ideographs, b.foreign && last >= firstUnlinked:
			linked = true
		case (n == 0 || last == ':') && !b.foreign && isAboutName(word):
			return false // "the password hash is", "with the ID:"
		default:
			linked = last == ':' || len(word) <= len("thành") && isLink(strings.ToLower(string(word))) || linked && isFiller(string(word))
		}
	}
	return false
}

// sentenceGoesOn says whether words follow the name. After a comma they do only if words came before it, and not in a list.
func (b *binding) sentenceGoesOn(at int) bool {
	isAside := hasAt(b.text, at, ", it") || hasAt(b.text, at, ", ") && b.follows(" ") && b.start > 1 && alphanumeric[b.text[b.start-2]]
	return b.text[at] == ' ' || b.text[at] >= utf8.RuneSelf || hasAt(b.text, b.end, "'s ") || isAside
}

// mayHoldValue is false for a line of plain words, as nearly every sentence is.
func mayHoldValue(text []byte) bool {
	end := plainProse.after(text, 0, len(text))
	return end < len(text) && (text[end] != '\n' || end > 0 && text[end-1] == ':') || bytes.Count(text[:end], []byte("-")) > 2
}

func isAboutName(word []byte) bool {
	words := wordsOf(word)
	return len(words) > 0 && words[0] != "at" && (isAboutWord(words[0]) || isAboutWord(words[len(words)-1]))
}

// wordAt returns the word that starts a text, or its run of characters from a script without spaces.
func wordAt(text []byte) (word []byte, ideographs bool) {
	const firstIdeograph = 0x2E80
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRune(text[at:])
		switch {
		case at == 0:
			ideographs = r >= firstIdeograph
		case unicode.IsSpace(r), (r >= firstIdeograph) != ideographs, r == '「':
			return text[:at], ideographs
		}
		if at += size; r == '。' {
			return text[:at], ideographs
		}
	}
	return text, ideographs
}

// endsInLink says whether one of the last words of a text is a link of namedAfter.
func endsInLink(text []byte) bool {
	words := bytes.Fields(text[max(0, len(text)-longestName):])
	return slices.ContainsFunc(words[max(0, len(words)-3):], func(word []byte) bool {
		return slices.Contains([]string{"is", "as", "for", "là", "làm"}, string(word))
	})
}

// beforeName reads the value in "use … as the password".
func (b *binding) beforeName() bool {
	const reach = 160
	if !b.follows(" ") || b.end < len(b.text) && b.text[b.end] > ' ' && strings.IndexByte(".,!;)\"<", b.text[b.end]) < 0 {
		return false
	}
	// The regex is slow, and a value that can be told from words has a digit.
	line := lineAround(b.text[:b.start], span{b.start, b.start}, reach)
	if before := line.in(b.text); !slices.ContainsFunc(before[max(0, len(before)-longestName):], func(b byte) bool { return digitChars[b] }) ||
		!endsInLink(before) || b.sense() == noSense {
		return false
	}
	groups := namedAfter().FindSubmatchIndex(line.in(b.text))
	if groups == nil {
		return false
	}
	// In a record of JSON, a sentence starts right after a quote.
	word := span{line.start + groups[2], line.start + groups[3]}
	if i := bytes.LastIndexByte(word.in(b.text)[:word.len()-1], '"'); i >= 0 {
		word.start += i
		if b.text[word.end-1] != '"' {
			word.start++
		}
	}
	return b.take(word.start, nearName)
}

// closeBy reads a word that stands near the name in a sentence, with no link that is known here.
// That takes a value which can hardly be anything else.
func (b *binding) closeBy() bool {
	const reach = 64
	isWord := b.follows(" ") && plainWords.holdsAll(b.in(b.text)) && (b.end == len(b.text) || afterWordChars[b.text[b.end]])
	if !b.foreign && !isWord {
		return false
	}
	line := lineAround(b.text, b.span, reach)
	for _, side := range []span{{b.end, line.end}, {bareChars.before(b.text, line.start, line.start-longestPassword), b.start}} {
		for at := side.start; at < side.end; at++ {
			end := passwordChars.after(b.text, at, at+longestLiteral)
			if end-at >= shortestPassword+2 && standsAlone(b.text, span{at, end}) && isUnmistakable(b.text[at:end]) && b.take(at, nearName) {
				return true
			}
			at = end
		}
	}
	return false
}

var (
	afterWordChars = charsOf(spaces + `,.?!"`)
	passwordChars  = charsOf(letters + digits + "!@#$%^&*_-+")
	// wordAndNumber matches the commonest way to think up a password.
	wordAndNumber = lazy.Regexp(`^[A-Za-z]{4,}(?:[!@#$%^&*_]\d{3,}|\d{4,}|\d{2,}[!@#$%^&*])[!@#$%^&*]*[A-Za-z]{0,3}$`)
)

// standsAlone is false for a part of a path, an address or an expression.
func standsAlone(text []byte, word span) bool {
	return (word.start == 0 || !bareChars[text[word.start-1]]) && bareAt(text, word.start) == word
}

// isUnmistakable is true for a person's password, and for a key that is no digest or ID.
func isUnmistakable(value []byte) bool {
	const shortestKey = 24
	form := formOf(value)
	if form.digits == 0 || form.lower == 0 {
		return false
	}
	return len(value) >= shortestKey && form.upper > 3 && form.others == 0 && looksRandom(value) || form.digits > 1 && wordAndNumber().Match(value)
}
