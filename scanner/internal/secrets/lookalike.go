package secrets

import (
	"bytes"

	"agy-audit/internal/lazy"
)

var (
	// reference matches what people look up by its exact spelling: a commit, a fingerprint, a UUID, a ticket, a package's version or a file.
	reference = lazy.Regexp(`^(?:[\da-f]{7,16}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[A-Z]+(?:-\d+)+|[@\w/.-]+(?:@|[<>=~]=)[v^~]?(?:\d\d?|\d+(?:\.[\dx]+)+)|[\w.-]+/[\w/.-]+#L?\d{1,5}|[\w.-]+\.[a-z]{1,5}(?::\d+)*)$`)
	// wordMarks are what a sentence puts around a word.
	wordMarks = charsOf("([{<*_~>")
)

// maskLookalikes overwrites what may be a credential, though too little says so for a finding: whatever
// follows a telling name, whatever is formed like a key or a password, and the start of one that was cut off.
func (r *Rules) maskLookalikes(text []byte) {
	found, talk := r.lookalikesByKeyword(text)
	for at := 0; at < len(text); at++ {
		if at = wordMarks.after(text, at, len(text)); at < len(text) && bareChars[text[at]] {
			word := bareAt(text, at)
			if word.len() == 0 { // it is nothing but marks, or too long to be anything but data
				word = span{at, bareChars.after(text, at, len(text))}
			}
			for len(talk) > 0 && talk[0].end < at {
				talk = talk[1:]
			}
			found = append(found, appPasswordAt(text, at))
			found, at = append(found, lookalikesIn(text, word, len(talk) > 0 && talk[0].start < word.end)...), word.end
		}
	}
	for _, s := range found {
		Mask(s.in(text))
	}
}

// lookalikesByKeyword also returns, in order, the parts of the text that speak of a password or a login.
func (r *Rules) lookalikesByKeyword(text []byte) (found, talk []span) {
	const reach = 80
	for _, h := range r.keywords.search(text, &lanes{}) {
		for _, t := range r.keywords.triggersAt(h.state) {
			if keyword, isHit := t.at(text, h); isHit {
				found = append(found, t.rule.lookalike(text, keyword))
				if t.rule.speaksOfPassword(text, keyword) {
					talk = append(talk, span{keyword.start - reach, keyword.end + reach})
				}
			}
		}
	}
	return found, talk
}

func (r *rule) speaksOfPassword(text []byte, keyword span) bool {
	return r.ID == loginID || r.ID == userFlagID || r.ID == passwordID && endsTellingWord(text, keyword) && nameAt(text, keyword).sense() == passwordSense
}

// lookalike returns what follows a telling name or a provider's prefix, unless it is plain words.
func (r *rule) lookalike(text []byte, keyword span) span {
	if r.ID == passwordID || r.ID == tokenID {
		n := nameAt(text, keyword)
		sense := n.sense()
		n.takesWords = true
		return n.value(func(value []byte, tie bond) bool {
			form := formOf(value)
			isMarked := form.digits > 0 && form.digits < len(value) || form.turns > 2 || form.digits > 5
			isGiven := sense == passwordSense && (tie > nearName || isToldPassword(n, value))
			isOdd := form.symbols > 0 && form.turns > 3 && (form.digits > 1 || value[0] != '$' && form.upper > 0 && form.lower > 0)
			return sense != noSense && len(value) > 3 && (isMarked || isGiven) && (isOdd || !isSomethingElse(value, tie))
		})
	}
	if r.byContext || r.named || keyword.len() < 3 || splitsWord(text, keyword.start) || r.plan().shape != token {
		return span{}
	}
	rest := span{keyword.end, r.plan().alphabet.after(text, keyword.end, len(text))}
	if form := formOf(rest.in(text)); rest.len() > 2 && form.turns > 0 && 2*form.inWords < rest.len() {
		return rest
	}
	return span{}
}

// told matches a sentence that gives a password of plain letters away: the name, a link, and one last word.
var told = lazy.Regexp(`^ ?(?:is|là|是|为) ?([\w-]+)(?:[.,;!，。]|\s*$|\n| and )`)

func isToldPassword(n name, value []byte) bool {
	groups := told().FindSubmatch(n.text[n.end:min(len(n.text), n.end+longestPassword)])
	return groups != nil && bytes.Equal(groups[1], value) && !isState(string(value))
}

// isState holds what a password is often said to be.
var isState = wordSet("wrong correct incorrect invalid valid empty missing required optional expired weak strong hashed stored saved changed reset rejected")

// lookalikesIn judges a word as a whole, and then the parts of a path, an address or an assignment.
// isWary is for a word that has talk of a password around it.
func lookalikesIn(text []byte, word span, isWary bool) (found []span) {
	const shortestWord, fieldMarks = 8, "\"'`=:,;()"
	value := word.in(text)
	isCut := hasAt(text, word.end, "…") || hasAt(text, word.end, "...")
	switch form := formOf(value); {
	case isWary && mayBePassword(value):
		return []span{word}
	case len(value) < shortestWord && !isCut, len(value) < shortestPart && form.digits == 0 && !isScrambled(value), reference().Match(value):
		return nil
	case isLookalike(value, isCut):
		return []span{word}
	case !bytes.ContainsAny(value, fieldMarks):
		return randomParts(text, word)
	}
	for at := word.start; at < word.end; at++ {
		field := span{at, word.end}
		if i := bytes.IndexAny(field.in(text), fieldMarks); i >= 0 {
			field.end = at + i
		}
		found, at = append(found, lookalikesIn(text, field, isWary)...), field.end
	}
	return found
}

// shortestPart is the length from which a random part of a path or an address may be a key.
const shortestPart = 20

func isLookalike(value []byte, isCut bool) bool {
	form := formOf(withoutJargon(value))
	if len(value) >= 2*shortestPart && isGenerated(value) && form.others < 4 || isScrambled(value) && !bytes.ContainsAny(value, "/\\") {
		return true
	}
	isPlace := bytes.ContainsAny(value, "/\\=") && (form.symbols == 0 || bytes.ContainsAny(value, "=:")) || codeStart().Match(value) && !isScrambled(value)
	isThoughtUp := form.upper+form.lower > 2 && (form.symbols > 0 && form.digits > 0 || form.digits > 2 && (form.others == 0 || form.others == 1 && form.upper > 0 && form.lower > 0))
	isCutKey := isCut && len(value) > 3 && form.upper+form.lower > 0 && form.digits > 0 && form.turns > 0
	return !isPlace && (isThoughtUp || isCutKey || isGenerated(value) && form.digits > 0)
}

// mayBePassword is true for nearly any word but a plain one, a number, a path and the name of a variable or a file.
func mayBePassword(value []byte) bool {
	if len(value) < shortestPassword || bytes.ContainsAny(value, "/\\=") || reference().Match(value) || value[0] == '-' || value[0] == '$' {
		return false
	}
	form := formOf(withoutJargon(value))
	hasSymbol := bytes.ContainsAny(bytes.TrimRight(value, "!?*"), "!@#$%^&*")
	return form.lower > 1 && (form.digits > 0 && form.others < 2 || hasSymbol) || isLongPassphrase(value)
}

func randomParts(text []byte, word span) (found []span) {
	for at := word.start; at < word.end; at++ {
		part := span{at, partChars.after(text, at, word.end)}
		if part.len() >= shortestPart && isGenerated(part.in(text)) && !uuid().Match(part.in(text)) {
			found = append(found, part)
		}
		at = part.end
	}
	return found
}

var (
	partChars = charsOf(letters + digits + "_-+")
	uuid      = lazy.Regexp(`[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}`)
)
