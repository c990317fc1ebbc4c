package secrets

import (
	"bytes"

	"agy-audit/internal/lazy"
)

var (
	// reference matches what people look up by its exact spelling: a commit, a fingerprint, a UUID, a ticket, a package's version or a file.
	reference = lazy.Regexp(`^(?:[\da-f]{7,16}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[A-Z]+(?:-\d+)+|[@\w/.-]+(?:@|[<>=~]=)[v^~]?\d+(?:\.[\dx]+)*|[\w.-]+/[\w/.-]+#L?\d{1,5}|[\w.-]+\.[a-z]{1,5}(?::\d+)*)$`)
	// wordMarks are what a sentence puts around a word.
	wordMarks = charsOf("([{<*_~>")
)

// maskLookalikes overwrites what may be a credential, though too little says so for a finding: whatever
// follows a telling name, whatever is formed like a key or a password, and the start of one that was cut off.
func (r *Rules) maskLookalikes(text []byte) {
	var found []span
	for _, h := range r.keywords.search(text, &lanes{}) {
		for _, t := range r.keywords.triggersAt(h.state) {
			if keyword, isHit := t.at(text, h); isHit {
				found = append(found, t.rule.lookalike(text, keyword))
			}
		}
	}
	for at := 0; at < len(text); at++ {
		if at = wordMarks.after(text, at, len(text)); at < len(text) && bareChars[text[at]] {
			word := bareAt(text, at)
			if word.len() == 0 { // it is nothing but marks, or too long to be anything but data
				word = span{at, bareChars.after(text, at, len(text))}
			}
			found, at = append(found, lookalikesIn(text, word)...), word.end
		}
	}
	for _, s := range found {
		Mask(s.in(text))
	}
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
			return sense != noSense && len(value) > 3 && (isMarked || isGiven) && (!isSomethingElse(value, tie) || form.symbols > 0 && form.digits > 1 && form.turns > 3)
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
func lookalikesIn(text []byte, word span) (found []span) {
	const shortestWord, shortestPart, fieldMarks = 8, 20, "\"'`=:,;()"
	value := word.in(text)
	isCut := hasAt(text, word.end, "…") || hasAt(text, word.end, "...")
	if len(value) < shortestWord && !isCut || len(value) < shortestPart && formOf(value).digits == 0 || reference().Match(value) {
		return nil
	}
	form := formOf(withoutJargon(value))
	isPlace := bytes.ContainsAny(value, "/\\=") && (form.symbols == 0 || bytes.ContainsAny(value, "=:")) || codeStart().Match(value) && !isScrambled(value)
	hasLetters := form.upper+form.lower > 0
	isThoughtUp := form.upper+form.lower > 2 && (form.symbols > 0 && form.digits > 0 || form.digits > 2 && (form.others == 0 || form.others == 1 && form.upper > 0 && form.lower > 0))
	isCutKey := isCut && len(value) > 3 && hasLetters && form.digits > 0 && form.turns > 0
	if !isPlace && (isThoughtUp || isCutKey || isGenerated(value) && form.digits > 0) || len(value) >= 2*shortestPart && isGenerated(value) && form.others < 4 {
		return []span{word}
	}
	if bytes.ContainsAny(value, fieldMarks) {
		for at := word.start; at < word.end; at++ {
			field := span{at, word.end}
			if i := bytes.IndexAny(field.in(text), fieldMarks); i >= 0 {
				field.end = at + i
			}
			found, at = append(found, lookalikesIn(text, field)...), field.end
		}
		return found
	}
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
