package instructions

import (
	"slices"
	"strings"

	"agy-audit/scanner/internal/lexicon"
)

// stance is whether a sentence asks for a thing or against it.
type stance int

const (
	unclear stance = 0
	wanted  stance = 1
	banned  stance = -1
)

var (
	// contrasts ban what follows them, and leave what came before as it is.
	contrasts = lexicon.SetOf("instead rather")
	// reversals turn a ban into a demand, as in "never skip the tests".
	reversals = lexicon.SetOf("without skip forget omit")
	// verdicts ban what came before them.
	verdicts = lexicon.SetOf("forbidden prohibited banned disallowed deprecated unsupported discouraged")
	fillers  = lexicon.SetOf("this that with than from your using here")
	// limits make a sentence hold only at times, so that it is no plain opposite of another.
	limits = lexicon.SetOf("if when unless except until only")
)

// clause is a part of a sentence, with its stance on the stem of each word that matters.
type clause map[string]stance

// clausesOf splits a sentence. start is the stance that its heading or lead-in gives it.
func clausesOf(sentence string, start stance) (clauses []clause) {
	for _, text := range strings.FieldsFunc(strings.ReplaceAll(sentence, " - ", ";"), func(r rune) bool { return strings.ContainsRune(";:—；", r) }) {
		current := start
		for i, part := range strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == '，' }) {
			words := wordsOf(part)
			switch {
			case i == 0 || len(words) == 0:
			case standing[words[0]] || negations[words[0]]:
				current = wanted
			case current == banned: // more of the list, or the thing to do instead
				current = unclear
			}
			if at := slices.IndexFunc(words, func(word string) bool { return contrasts[word] }); at > 0 {
				chosen := clause{}
				current, clauses, words = chosen.read(words[:at], current), append(clauses, chosen), words[at:]
			}
			c := clause{}
			current, clauses = c.read(words, current), append(clauses, c)
		}
	}
	return clauses
}

// read notes the stance on each word, and returns the one at the end.
func (c clause) read(words []string, current stance) stance {
	for _, word := range words {
		switch {
		case reversals[word] || contrasts[word]:
			current = -current
		case negations[word] || verdicts[word]:
			for earlier := range c { // "emojis are not allowed"
				c[earlier] = unclear
			}
			if current = -current; verdicts[word] {
				current = unclear
			}
		case !places[word] && !fillers[word] && !standing[word] && (!chatter[word] || len(word) >= 4):
			c[stem(word)] = current
		}
	}
	return current
}

// stancesOf joins clauses. A word that they disagree on is unclear.
func stancesOf(clauses []clause) clause {
	all := clause{}
	for _, c := range clauses {
		for word, s := range c {
			if earlier, seen := all[word]; seen && earlier != s {
				s = unclear
			}
			all[word] = s
		}
	}
	return all
}

// against counts the words on which two clauses take opposite sides, and those on which they agree.
func (c clause) against(other clause) (opposed, agreed int) {
	for word, s := range c {
		switch s * other[word] {
		case banned:
			opposed++
		case wanted:
			agreed++
		case unclear:
		}
	}
	return opposed, agreed
}

// contradicts says whether two clauses are about the same, give or take a word in three, and take opposite sides.
func (c clause) contradicts(other clause) bool {
	opposed, agreed := c.against(other)
	return opposed > 0 && agreed == 0 && 3*opposed >= 2*max(len(c), len(other))
}
