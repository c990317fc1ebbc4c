package instructions

import (
	"slices"
	"strings"

	"agy-audit/scanner/internal/prose"
)

// Rule is a memory file's text.
type Rule struct{ Path, Text string }

// ruleSentence is a sentence of a rule, with the line or heading that introduces it.
type ruleSentence struct {
	path    string
	words   map[string]bool
	forbids bool
}

// markHeld finds, for each repeat, a sentence of a rule that has nearly all its topics.
func markHeld(repeats []Repeat, rules []Rule) {
	byWord := map[string][]*ruleSentence{}
	for _, rule := range rules {
		text := prose.Parse(rule.Text, 0)
		for sentence := range text.Sentences() {
			words := wordsOf(sentence.Text)
			if lead := sentence.Block.Parent; lead != nil && lead.End-lead.Start <= longestSentence {
				words = append(words, wordsOf(text.Of(lead))...)
			}
			held := &ruleSentence{path: rule.Path, words: map[string]bool{}, forbids: negations.HoldsAny(words)}
			for _, word := range words {
				if word = stem(word); !held.words[word] {
					held.words[word], byWord[word] = true, append(byWord[word], held)
				}
			}
		}
	}
	for i := range repeats {
		repeats[i].HeldBy = holder(wordsOf(repeats[i].Text), byWord)
	}
}

func holder(words []string, byWord map[string][]*ruleSentence) string {
	wanted := topics(words)
	if len(wanted) < leastTopics { // too few to tell one subject from another
		wanted = slices.DeleteFunc(slices.Clone(words), func(word string) bool { return standing[word] || negations[word] || len(word) < 4 && chatter[word] })
	}
	shared := map[*ruleSentence]int{}
	for _, word := range wanted {
		for _, sentence := range byWord[stem(word)] {
			// A rule that forbids nothing cannot hold a ban, but it can name the thing to use instead.
			if shared[sentence]++; 4*shared[sentence] >= 3*len(wanted) && (sentence.forbids || !negations[words[0]]) {
				return sentence.path
			}
		}
	}
	return ""
}

// stem makes the forms of an English word alike, roughly.
func stem(word string) string {
	for _, ending := range []string{"ing", "ed", "es", "s", "e"} {
		if base, ok := strings.CutSuffix(word, ending); ok && len(base) >= 3 {
			if last := len(base) - 1; base[last] == base[last-1] { // committing
				return base[:last]
			}
			return base
		}
	}
	return word
}
