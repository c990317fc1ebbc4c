package instructions

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/history"
	"agy-audit/scanner/internal/prose"
)

const (
	// mostRepeats bounds the work of comparing with the rules. The most frequent are kept.
	mostRepeats = 500
	// longestText is the size at which a passage of several sentences ends.
	longestText = 300
)

// Rule is a memory file's text.
type Rule struct{ Path, Text string }

// Repeat is a sentence, or several that always come together, typed in at least two unrelated conversations.
type Repeat struct {
	Text string
	// Sentences has one for each of those conversations, oldest first.
	Sentences []Sentence
	// Workspace is set if they all have the same.
	Workspace string
	// HeldBy is the path of a rule that says as much.
	HeldBy string
}

// Repeats returns what recurs among the sentences, the most frequent first. It reorders them.
func Repeats(sentences []Sentence, catalog *history.Catalog, rules []Rule) []Repeat {
	slices.SortFunc(sentences, func(a, b Sentence) int { return cmp.Or(cmp.Compare(a.key, b.key), oldestFirst(a, b)) })
	var repeats []Repeat
	for len(sentences) > 0 {
		n := 1
		for n < len(sentences) && sentences[n].key == sentences[0].key {
			n++
		}
		if n > 1 {
			if distinct := unrelated(sentences[:n], catalog); len(distinct) > 1 {
				repeats = append(repeats, Repeat{Text: distinct[0].Text, Sentences: distinct, Workspace: commonWorkspace(distinct, catalog)})
			}
		}
		sentences = sentences[n:]
	}
	slices.SortFunc(repeats, func(a, b Repeat) int {
		return cmp.Or(cmp.Compare(len(b.Sentences), len(a.Sentences)), oldestFirst(a.Sentences[0], b.Sentences[0]), cmp.Compare(a.Text, b.Text))
	})
	repeats = repeats[:min(len(repeats), mostRepeats)]
	markHeld(repeats, rules)
	return joinPassages(repeats)
}

func oldestFirst(a, b Sentence) int {
	return cmp.Or(a.Place.At.Compare(b.Place.At), cmp.Compare(a.File.Path, b.File.Path), cmp.Compare(a.Place.Line, b.Place.Line), cmp.Compare(a.offset, b.offset))
}

// unrelated keeps one sentence for each family of conversations, from a transcript rather than a prompt history.
func unrelated(same []Sentence, catalog *history.Catalog) (kept []Sentence) {
	families, instants := map[string]int{}, map[time.Time]bool{}
	for _, s := range same {
		agent := s.File.Conversation.Agent.ID
		copies := catalog.Find(agent, s.conversationID())
		if len(copies) > 0 && copies[0].Relation == facts.RelationSubagent {
			continue
		}
		family := catalog.Family(agent, s.conversationID())
		if i, seen := families[family]; seen {
			if kept[i].File.Conversation.ID == "" && s.File.Conversation.ID != "" {
				kept[i] = s
			}
			continue
		}
		// Not every fork or import names its source, but no one types twice in the same millisecond.
		if at := s.Place.At; at.Nanosecond() == 0 || !instants[at] {
			families[family], instants[at], kept = len(kept), true, append(kept, s)
		}
	}
	return kept
}

func commonWorkspace(sentences []Sentence, catalog *history.Catalog) string {
	var all []string
	for _, s := range sentences {
		workspace := s.Place.Workspace
		if copies := catalog.Find(s.File.Conversation.Agent.ID, s.conversationID()); len(copies) > 0 && len(copies[0].Workspaces) > 0 {
			workspace = copies[0].Workspaces[0]
		}
		all = append(all, workspace)
	}
	if len(slices.Compact(all)) > 1 {
		return ""
	}
	return all[0]
}

// ruleSentence is a sentence of a rule, with the line or heading that introduces it.
type ruleSentence struct {
	path    string
	words   map[string]bool
	forbids bool
}

// markHeld finds, for each repeat, a sentence of a rule that has nearly all its topics.
func markHeld(repeats []Repeat, rules []Rule) {
	if len(repeats) == 0 {
		return
	}
	byWord := map[string][]*ruleSentence{}
	for _, rule := range rules {
		text := prose.Parse(rule.Text, 0)
		for sentence := range text.Sentences() {
			words := wordsOf(sentence.Text)
			if lead := sentence.Block.Parent; lead != nil && lead.End-lead.Start <= longestSentence {
				words = append(words, wordsOf(text.Of(lead))...)
			}
			held := &ruleSentence{path: rule.Path, words: map[string]bool{}, forbids: holdsAny(words, negations)}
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

// joinPassages makes one repeat of the sentences that came in the same prompts, such as a pasted preamble.
func joinPassages(repeats []Repeat) (joined []Repeat) {
	first := map[string]int{}
	for _, repeat := range repeats {
		var prompts strings.Builder
		prompts.WriteString(repeat.HeldBy)
		for _, s := range repeat.Sentences {
			fmt.Fprint(&prompts, "\x00", s.File.Path, s.Place.Line, *cmp.Or(s.Place.Step, new(int)), s.Place.At)
		}
		switch i, seen := first[prompts.String()]; {
		case !seen:
			first[prompts.String()], joined = len(joined), append(joined, repeat)
		case strings.HasSuffix(joined[i].Text, "…"):
		case len(joined[i].Text)+len(repeat.Text) > longestText:
			joined[i].Text += " …"
		default:
			joined[i].Text += " " + repeat.Text
		}
	}
	return joined
}
