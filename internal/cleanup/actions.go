package cleanup

import (
	"cmp"
	"slices"

	"agy-audit/internal/estimate"
	"agy-audit/policies/finding"
)

// firstTasks is how many places an action names.
const firstTasks = 5

// plan works out the actions from the findings, contexts and conversations.
func (r *Report) plan() []Action {
	byKind := map[ActionKind][]Finding{}
	for _, f := range r.Findings {
		if kind := f.Action(); kind != "" { // the thousands on old conversations have none
			byKind[kind] = append(byKind[kind], f)
		}
	}
	sites := r.sites()
	tokens := gather(SaveTokens, byKind[SaveTokens], Finding.identity)
	tokens.Tokens = tokensToWin(r.Contexts, byKind[SaveTokens])
	actions := []Action{
		r.rotateKeys(byKind[RotateKeys], sites[""]),
		gather(ReviewAutomation, byKind[ReviewAutomation], Finding.identity),
		gather(LoadRules, byKind[LoadRules], Finding.file),
		tokens,
		gather(CorrectText, byKind[CorrectText], Finding.identity),
		r.freeDisk(sites[""]),
		gather(MakeRules, byKind[MakeRules], Finding.identity),
	}
	for i, action := range actions {
		actions[i].Commands = slices.Concat(action.Commands, fixCommands(byKind[action.Kind], sites))
	}
	return slices.DeleteFunc(actions, func(a Action) bool { return a.Count == 0 })
}

// gather makes an action of findings, counting those with the same unit once.
func gather(kind ActionKind, findings []Finding, unit func(Finding) key) Action {
	action := Action{Kind: kind, Fixable: fixable(findings)}
	units := distinct(slices.Clone(findings), unit)
	action.Count = len(units)
	for _, f := range startWith(units) {
		action.First = append(action.First, f.task())
	}
	return action
}

func fixable(findings []Finding) (count int) {
	for _, f := range findings {
		if f.Remedy() != nil {
			count++
		}
	}
	return count
}

func (f Finding) task() Task {
	return Task{Repository: f.Repository, Place: f.Place, Message: f.Message, Hint: f.Hint}
}

// startWith picks the few findings to name, worst first. Unless their gain is known, it takes one from each
// repository and policy in turn, so that one fault in many files does not fill the list.
func startWith(findings []Finding) []Finding {
	type candidate struct {
		index, rank, turn, gain int
		group                   key
	}
	candidates, sizes := make([]candidate, len(findings)), map[key]int{}
	for i, f := range findings {
		group := key{f.Repository, f.Policy}
		candidates[i] = candidate{index: i, rank: Rank(f.Severity), turn: sizes[group], group: group}
		if f.Action() == SaveTokens {
			candidates[i].gain = f.Measure
		}
		sizes[group]++
	}
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(a.rank-b.rank, cmp.Compare(b.gain, a.gain), a.turn-b.turn, sizes[b.group]-sizes[a.group], a.index-b.index)
	})
	first := make([]Finding, min(len(findings), firstTasks))
	for i := range first {
		first[i] = findings[candidates[i].index]
	}
	return first
}

// tokensToWin adds up, over the repositories, what each must or can shed: the
// larger of its repeated text and its worst excess over a limit. Removing the
// first reduces the second, so their sum would promise too much.
func tokensToWin(contexts []Context, findings []Finding) int {
	repeated, overBudget := map[string]int{}, map[string]bool{}
	for _, f := range findings {
		if f.aboutContext() {
			overBudget[f.Repository] = true
		} else {
			repeated[f.Repository] += estimate.Tokens(f.Measure, usualBytesPerToken)
		}
	}
	gains := repeated
	for _, c := range contexts {
		if c.LimitTokens > 0 && overBudget[c.Repository] {
			gains[c.Repository] = max(gains[c.Repository], c.Tokens-c.LimitTokens)
		}
	}
	total := 0
	for _, gain := range gains {
		total += gain
	}
	return total
}

// freeDisk gives no action if nothing would be freed, as when the conversations are mere entries in an index.
func (r *Report) freeDisk(home site) Action {
	var removable []*Conversation
	for i := range r.Conversations {
		if c := &r.Conversations[i]; c.Removable {
			removable = append(removable, c)
		}
	}
	slices.SortStableFunc(removable, func(a, b *Conversation) int { return cmp.Compare(b.Bytes, a.Bytes) })
	action := Action{Kind: FreeDisk, Count: len(removable)}
	for i, c := range removable {
		action.Bytes += c.Bytes
		if i < firstTasks {
			how := c.HowToRemove
			if command := r.CleanCommand(*c); command != "" {
				how = `run "` + command + `"`
			}
			action.First = append(action.First, Task{
				Place:   finding.Place{Path: c.Path},
				Message: c.describe(),
				Hint:    "If you no longer need it, " + how + ".",
				Bytes:   c.Bytes,
			})
		}
	}
	if action.Bytes <= 0 {
		return Action{}
	}
	action.Commands = []Command{home.command("Preview packing them into the trash", "clean")}
	return action
}
