package instructions

import (
	"cmp"
	"slices"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/history"
	"agy-audit/scanner/internal/prose"
)

// The kinds of cause.
const opposite, unloaded = "opposite", "unloaded"

// Rule is a memory file, and whom it reaches.
type Rule struct {
	Path, Text string
	// Covers says whether it is meant for a workspace. It is nil for a global rule.
	Covers func(workspace string) bool
	// Loading says how a line of it reaches an agent's model, and why not if it does not.
	Loading func(agent string, line int) (facts.Activation, string)
}

// ruleSentence is a sentence of a rule, with the line or heading that introduces it.
type ruleSentence struct {
	*Rule
	text    string
	line    int
	words   map[string]bool
	forbids bool
	// start is the stance that its introduction gives it.
	start stance
}

// rulebook finds the sentences of the rules by the stems of their words.
type rulebook map[string][]*ruleSentence

func newRulebook(rules []Rule) rulebook {
	book := rulebook{}
	for i, rule := range rules {
		text, line, counted := prose.Parse(rule.Text, 0), 1, 0
		for sentence := range text.Sentences() {
			if sentence.Start > counted {
				line, counted = line+strings.Count(text.Source[counted:sentence.Start], "\n"), sentence.Start
			}
			words := wordsOf(sentence.Text)
			held := &ruleSentence{Rule: &rules[i], text: sentence.Text, line: line, words: map[string]bool{}, start: wanted}
			if lead := sentence.Block.Parent; lead != nil && lead.End-lead.Start <= longestSentence {
				introduction, isItem := wordsOf(text.Of(lead)), strings.HasSuffix(text.Source[:sentence.Block.Start], " ") // after its marker
				held.start, words = stanceBelow(introduction, words, isItem), append(words, introduction...)
			}
			held.forbids = negations.HoldsAny(words)
			for _, word := range words {
				if word = stem(word); !held.words[word] {
					held.words[word], book[word] = true, append(book[word], held)
				}
			}
		}
	}
	return book
}

// stanceBelow is a ban in a list under "Never:", and unclear under a heading such as "Dos and don'ts".
func stanceBelow(introduction, own []string, isItem bool) stance {
	switch {
	case !negations.HoldsAny(introduction) && !verdicts.HoldsAny(introduction):
		return wanted
	case !isItem || len(topics(introduction)) > 0 || negations.HoldsAny(own) || standing.HoldsAny(own[:min(1, len(own))]):
		return unclear
	}
	return banned
}

// judge finds the rule that holds a repeat, or else the one that is its cause. A rule holds nothing unless it loads in a way that counts.
func (b rulebook) judge(r *Repeat, counts func(facts.Activation) bool) {
	words := wordsOf(r.Text)
	subject := topics(words)
	if len(subject) < leastTopics { // too few to tell one subject from another
		subject = slices.DeleteFunc(slices.Clone(words), func(word string) bool { return standing[word] || negations[word] || len(word) < 4 && chatter[word] })
	}
	var related []*ruleSentence
	shared := map[*ruleSentence]int{}
	for _, word := range subject {
		for _, sentence := range b[stem(word)] {
			if shared[sentence]++; shared[sentence] == 1 && (sentence.Covers == nil || slices.ContainsFunc(r.workspaces, sentence.Covers)) {
				related = append(related, sentence)
			}
		}
	}
	typed := clausesOf(r.Text, wanted)
	for _, sentence := range related {
		if 2*shared[sentence] < len(subject) {
			continue
		}
		said := clausesOf(sentence.text, sentence.start)
		opposed, agreed := stancesOf(typed).against(stancesOf(said))
		// A rule that forbids nothing cannot hold a ban, but it can name the thing to use instead.
		saysIt := 4*shared[sentence] >= 3*len(subject) && (sentence.forbids || !negations[words[0]]) && opposed <= agreed
		agent, why, loads := sentence.reach(r.agents, counts)
		cause := &facts.InstructionCause{Path: sentence.Path, Line: sentence.line, Text: prose.Excerpt(sentence.text)}
		switch {
		case saysIt && loads:
			r.HeldBy, r.Cause = sentence.Path, nil
			return
		case saysIt:
			cause.Kind, cause.AgentName, cause.Why = unloaded, agent, why
			r.Cause = cmp.Or(r.Cause, cause)
		case loads && agreed == 0 && !limits.HoldsAny(wordsOf(sentence.text)) && anyContradict(typed, said) && (r.Cause == nil || r.Cause.Kind != opposite):
			cause.Kind, r.Cause = opposite, cause
		}
	}
}

func anyContradict(typed, said []clause) bool {
	return slices.ContainsFunc(typed, func(c clause) bool { return slices.ContainsFunc(said, c.contradicts) })
}

// reach says whether the sentence loads for any of some agents, and else why it does not for the last.
func (s *ruleSentence) reach(agents []*history.Agent, counts func(facts.Activation) bool) (name, why string, loads bool) {
	for _, agent := range agents {
		var activation facts.Activation
		if activation, why = s.Loading(agent.ID, s.line); counts(activation) {
			return "", "", true
		}
		name = agent.Name
	}
	return name, why, false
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
