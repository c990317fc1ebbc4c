package instructions

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"slices"
	"strings"
	"time"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/history"
)

const (
	// mostRepeats bounds the work of comparing with the rules. The most frequent are kept.
	mostRepeats = 500
	// longestText is the size at which a passage of several sentences ends.
	longestText = 300
	// promptsAsked is how many of a repeat's prompts are redacted. What so many leave whole is taken for no secret.
	promptsAsked = 8
	// mask is what a secret is overwritten with.
	mask = "x"
)

// Repeat is a sentence, or several that always come together, with the unrelated conversations in which it was typed.
type Repeat struct {
	// Text is redacted. Compare sets it.
	Text string
	// Sentences has one for each of those conversations, oldest first.
	Sentences []Sentence
	// Workspace is set if they all have the same.
	Workspace string
	// HeldBy is the path of a rule that says as much, and loads. Without one, there may be a Cause.
	HeldBy string
	Cause  *facts.InstructionCause

	workspaces []string
	agents     []*history.Agent
}

// Repeats returns what recurs among the sentences, the most frequent first. It reorders them.
func Repeats(sentences []Sentence, catalog *history.Catalog) []Repeat {
	return group(sentences, 2, catalog)
}

// group returns the sentences that were typed in at least so many unrelated conversations.
func group(sentences []Sentence, least int, catalog *history.Catalog) (repeats []Repeat) {
	slices.SortFunc(sentences, func(a, b Sentence) int {
		if a.key != b.key {
			return cmp.Compare(a.key, b.key)
		}
		return oldestFirst(a, b)
	})
	for len(sentences) > 0 {
		n := 1
		for n < len(sentences) && sentences[n].key == sentences[0].key {
			n++
		}
		if n >= least {
			if distinct := unrelated(sentences[:n], catalog); len(distinct) >= least {
				repeats = append(repeats, Repeat{Sentences: distinct})
			}
		}
		sentences = sentences[n:]
	}
	slices.SortFunc(repeats, func(a, b Repeat) int {
		x, y := a.Sentences[0], b.Sentences[0]
		return cmp.Or(cmp.Compare(len(b.Sentences), len(a.Sentences)), oldestFirst(x, y), cmp.Compare(x.typed, y.typed))
	})
	repeats = repeats[:min(len(repeats), mostRepeats)]
	for i := range repeats {
		r := &repeats[i]
		if r.workspaces = workspacesOf(r.Sentences, catalog); len(r.workspaces) == 1 {
			r.Workspace = r.workspaces[0]
		}
		for _, s := range r.Sentences {
			if agent := s.File.Conversation.Agent; !slices.Contains(r.agents, agent) {
				r.agents = append(r.agents, agent)
			}
		}
	}
	return repeats
}

// Compare finds what the rules have to say on repeated and on compacted instructions, and joins those that came together.
// rulesOf is asked at most once, for the rules that apply in the workspaces where they were typed.
func Compare(repeated, compacted []Repeat, redact func(string) string, rulesOf func(workspaces []string) []Rule) (_, _ []Repeat) {
	repeated, compacted = withTexts(repeated, redact), withTexts(compacted, redact)
	var workspaces []string
	for _, r := range slices.Concat(repeated, compacted) {
		workspaces = append(workspaces, r.workspaces...)
	}
	if len(workspaces) == 0 {
		return nil, nil
	}
	book := newRulebook(rulesOf(workspaces))
	for i := range repeated {
		book.judge(&repeated[i], loadsUnasked)
	}
	for i := range compacted {
		book.judge(&compacted[i], survivesCompaction)
	}
	return joinPassages(repeated), joinPassages(compacted)
}

// withTexts words the repeats. What tells a password may stand beside it in only one of the prompts, so the most masked wins.
func withTexts(repeats []Repeat, redact func(string) string) []Repeat {
	type place struct {
		prompt *Prompt
		text   string
	}
	told, redacted := map[place]bool{}, map[string][]Sentence{}
	for i, r := range repeats {
		var texts []string
		for _, s := range r.Sentences[:min(len(r.Sentences), promptsAsked)] {
			if redacted[s.text] == nil {
				redacted[s.text] = sentencesOf(&Prompt{text: redact(s.text)})
			}
			texts = append(texts, s.among(redacted[s.text]))
		}
		text := slices.MaxFunc(texts, func(a, b string) int { return strings.Count(a, mask) - strings.Count(b, mask) })
		// A secret with a full stop in it makes two sentences of one.
		if at := (place{r.Sentences[0].Prompt, text}); !told[at] && isInstruction(text) {
			told[at], repeats[i].Text = true, text
		}
	}
	return slices.DeleteFunc(repeats, func(r Repeat) bool { return r.Text == "" })
}

func loadsUnasked(a facts.Activation) bool { return a != facts.Never && a != facts.Manual }

func oldestFirst(a, b Sentence) int {
	return cmp.Or(a.Origin.At.Compare(b.Origin.At), cmp.Compare(a.File.Path, b.File.Path), cmp.Compare(a.Origin.Line, b.Origin.Line), cmp.Compare(a.offset, b.offset))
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
		if at := s.Origin.At; at.Nanosecond() == 0 || !instants[at] {
			families[family], instants[at], kept = len(kept), true, append(kept, s)
		}
	}
	return kept
}

// workspacesOf returns the distinct workspaces of some sentences, with "" for an unknown one.
func workspacesOf(sentences []Sentence, catalog *history.Catalog) (all []string) {
	for _, s := range sentences {
		workspace := s.Origin.Workspace
		if copies := catalog.Find(s.File.Conversation.Agent.ID, s.conversationID()); len(copies) > 0 && len(copies[0].Workspaces) > 0 {
			workspace = copies[0].Workspaces[0]
		}
		all = append(all, workspace)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// joinPassages makes one repeat of the sentences that came in the same prompts, such as a pasted preamble.
func joinPassages(repeats []Repeat) (joined []Repeat) {
	first := map[uint64]int{}
	for _, repeat := range repeats {
		var prompts maphash.Hash
		prompts.SetSeed(seed)
		fmt.Fprint(&prompts, repeat.HeldBy, repeat.Cause)
		for _, s := range repeat.Sentences {
			maphash.WriteComparable(&prompts, s.Prompt)
		}
		switch i, seen := first[prompts.Sum64()]; {
		case !seen:
			first[prompts.Sum64()], joined = len(joined), append(joined, repeat)
		case strings.HasSuffix(joined[i].Text, "…"):
		case len(joined[i].Text)+len(repeat.Text) > longestText:
			joined[i].Text += " …"
		default:
			joined[i].Text += " " + repeat.Text
		}
	}
	return joined
}
