package instructions

import (
	"slices"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/history"
	"agy-audit/scanner/internal/history/usage"
	"agy-audit/scanner/internal/lexicon"
)

var (
	// lasting words make an order hold beyond its task. Said once, nothing else shows that it does.
	lasting = lexicon.SetOf("always never luôn siempre nunca sempre toujours jamais immer niemals всегда никогда selalu 总 總 永 항상 절대")
	// lastingOpeners do so only at the start.
	lastingOpeners = lexicon.SetOf("don dont not avoid prefer remember whenever đừng cấm jangan")
	lastingPhrases = []string{"from now on", "going forward", "every time you", "in future", "in the future"}
	// leadIns may come before the order itself, and a subject makes the sentence a report: "it always fails".
	leadIns  = lexicon.SetOf("and also but so ok okay do you we should must")
	subjects = lexicon.SetOf("i it they he she that this there the a my our its tests")
	// passing words tie an order to the moment.
	passing = lexicon.SetOf("yet now today mind worry bother think know see understand")
)

func isStanding(sentence string) bool {
	lower := strings.ToLower(sentence)
	if slices.ContainsFunc(lastingPhrases, func(phrase string) bool { return strings.Contains(lower, phrase) }) {
		return true
	}
	words := wordsOf(sentence)
	for len(words) > 1 && leadIns[words[0]] {
		words = words[1:]
	}
	switch {
	case len(words) == 0 || passing.HoldsAny(words):
		return false
	case lasting[words[0]] || lastingOpeners[words[0]]:
		return true
	}
	return lasting.HoldsAny(words) && (!subjects[words[0]] || slices.Contains(words, "should") || slices.Contains(words, "must"))
}

// Compacted returns the standing instructions that were typed before a compaction. The first sentence of each has its Compaction.
func Compacted(sentences []Sentence, compactions []usage.Compaction, catalog *history.Catalog) []Repeat {
	byConversation := map[*history.Conversation][]*usage.Compaction{}
	for i, c := range compactions {
		byConversation[c.File.Conversation] = append(byConversation[c.File.Conversation], &compactions[i])
	}
	var lost []Sentence
	for _, s := range sentences {
		later := byConversation[s.File.Conversation]
		if i := slices.IndexFunc(later, s.precedes); i >= 0 && isStanding(s.typed) {
			s.Compaction = later[i]
			lost = append(lost, s)
		}
	}
	return group(lost, 1, catalog)
}

func (s Sentence) precedes(c *usage.Compaction) bool {
	switch typed, compacted := s.Origin, c.Origin; {
	case typed.Step != nil && compacted.Step != nil:
		return *typed.Step < *compacted.Step
	case s.File == c.File && typed.Line != compacted.Line:
		return typed.Line < compacted.Line
	default:
		return !typed.At.IsZero() && typed.At.Before(compacted.At)
	}
}

// survivesCompaction is true of what the agent sends anew without being asked. A skill's text goes with its turn.
func survivesCompaction(a facts.Activation) bool {
	return a == facts.Always || a == facts.OnGlob || a == facts.MayLoad
}
