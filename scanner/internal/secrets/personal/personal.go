// Package personal finds card numbers, bank accounts and lists of contacts.
package personal

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"

	"agy-audit/internal/lazy"
)

// Match is one card, one account or one list.
type Match struct {
	// Kind is card, iban or contacts.
	Kind string
	// Issuer is a card's network or an IBAN's country code.
	Issuer string
	// Emails and Phones count the distinct entries of a list.
	Emails, Phones int
	// Parts are the bytes to mask, in order. There is at least one.
	Parts []Part
}

// Part is a stretch of the text.
type Part struct{ Start, End int }

// wording is a line that remembers which words it has, since a long one is asked again for each number.
type wording struct {
	text     []byte
	verdicts map[*regexp.Regexp]bool
}

func (w *wording) has(words *regexp.Regexp) bool {
	verdict, known := w.verdicts[words]
	if !known {
		if verdict = words.Match(w.text); w.verdicts == nil {
			w.verdicts = map[*regexp.Regexp]bool{}
		}
		w.verdicts[words] = verdict
	}
	return verdict
}

// line is one line of the text, with what introduces it.
type line struct {
	wording
	start  int
	number int
	// heading is the last Markdown heading, and lead the last line that ends with a colon or starts a paragraph.
	heading, lead wording
}

// says reports whether the line, or what introduces it, matches.
func (l *line) says(words *regexp.Regexp) bool {
	return l.has(words) || l.lead.has(words) || l.heading.has(words)
}

func (l *line) part(bounds []int) Part { return Part{l.start + bounds[0], l.start + bounds[1]} }

// Find returns the personal data in a text, in order.
func Find(text []byte) (found []Match) {
	var (
		current = &line{}
		list    contactList
		blank   = true
	)
	for content := range bytes.Lines(text) {
		current.start, current.number, current.wording = current.start+len(current.text), current.number+1, wording{text: content}
		trimmed := bytes.TrimSpace(content)
		switch {
		case bytes.HasPrefix(trimmed, []byte("#")):
			current.heading, current.lead = current.wording, wording{}
		case bytes.HasSuffix(trimmed, []byte(":")), blank && !bytes.HasSuffix(bytes.TrimSpace(current.lead.text), []byte(":")) && len(trimmed) > 0:
			current.lead = current.wording
		}
		blank = len(trimmed) == 0

		// Counting first keeps the regexes off nearly every line.
		count := countDigits(content)
		if count >= shortestAccount {
			found = append(found, findNumbers(current)...)
		}
		if count >= shortestPhone || bytes.IndexByte(content, '@') >= 0 {
			found = list.add(current, found)
		}
	}
	found = list.close(found)
	slices.SortStableFunc(found, func(a, b Match) int { return cmp.Compare(a.Parts[0].Start, b.Parts[0].Start) })
	return found
}

// findNumbers returns a line's accounts, and the cards that are not part of one.
func findNumbers(l *line) []Match {
	found := append(findIBANs(l), findCards(l)...)
	if len(found) == 0 || l.says(sampleWords()) {
		return nil
	}
	return found
}

// sampleWords mark numbers that belong to nobody.
var sampleWords = lazy.Regexp(`(?i)\b(?:sandbox|dummy|fake|sample|examples?|fixtures?|mock|testing|test[ _-]?(?:\w+ )?(?:cards?|numbers?|data|mode|accounts?|ibans?|values?|credentials|payments?))\b|\be\.g\.|thẻ test|测试`)

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func countDigits(text []byte) (count int) {
	for _, b := range text {
		if isDigit(b) {
			count++
		}
	}
	return count
}

// compact drops the spaces and punctuation of a number.
func compact(text []byte) string {
	return string(bytes.Map(func(r rune) rune {
		if '0' <= r && r <= '9' || 'A' <= r && r <= 'Z' {
			return r
		}
		return -1
	}, text))
}

// isRegular is true for digits that someone made up: mostly repeats, pairs or counting.
func isRegular(number string) bool {
	regular := 0
	for i := 1; i < len(number); i++ {
		if number[i] == number[i-1] || number[i] == number[i-1]+1 || i > 1 && number[i] == number[i-2] {
			regular++
		}
	}
	return 3*regular >= 2*len(number)
}
