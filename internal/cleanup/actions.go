package cleanup

import (
	"cmp"
	"fmt"
	"slices"

	"agy-audit/internal/text"
	"agy-audit/policies/finding"
)

// firstTasks is how many places an action names.
const firstTasks = 5

// actionOf gives the action that a policy's findings call for. Errors and
// warnings of the other policies, custom ones too, fall under CorrectText.
var actionOf = map[string]ActionKind{
	"secret-in-memory":     RotateKeys,
	"secret-in-proposal":   RotateKeys,
	"secret-in-history":    RotateKeys,
	"secret-in-git":        RotateKeys,
	"missing-trigger":      LoadRules,
	"invalid-trigger":      LoadRules,
	"invalid-frontmatter":  LoadRules,
	"missing-globs":        LoadRules,
	"missing-description":  LoadRules,
	"unmatched-glob":       LoadRules,
	"misplaced-file":       LoadRules,
	"broken-include":       LoadRules,
	"file-truncated":       LoadRules,
	"skill-shadowed":       LoadRules,
	"budget-exceeded":      SaveTokens,
	"duplicate-text":       SaveTokens,
	"repeated-instruction": MakeRules,
}

// plan works out the actions from the findings, contexts and conversations.
func (r *Report) plan() []Action {
	byKind := map[ActionKind][]Finding{}
	for _, f := range r.Findings {
		if kind, ok := actionOf[f.Policy]; ok {
			byKind[kind] = append(byKind[kind], f)
		} else if f.Severity != finding.Note && !f.AboutConversation() {
			byKind[CorrectText] = append(byKind[CorrectText], f)
		}
	}
	tokens := gather(SaveTokens, byKind[SaveTokens], Finding.identity)
	tokens.Tokens = tokensToWin(r.Contexts, byKind[SaveTokens])
	actions := []Action{
		gather(RotateKeys, byKind[RotateKeys], r.secretOf()),
		gather(LoadRules, byKind[LoadRules], Finding.file),
		tokens,
		gather(CorrectText, byKind[CorrectText], Finding.identity),
		freeDisk(r.Conversations),
		gather(MakeRules, byKind[MakeRules], Finding.identity),
	}
	return slices.DeleteFunc(actions, func(a Action) bool { return a.Count == 0 })
}

// gather makes an action of findings, counting those with the same unit once.
func gather(kind ActionKind, findings []Finding, unit func(Finding) key) Action {
	action, seen := Action{Kind: kind}, map[key]bool{}
	for _, f := range findings {
		if f.Fix != nil {
			action.Fixable++
		}
		if seen[unit(f)] {
			continue
		}
		seen[unit(f)] = true
		if action.Count++; action.Count <= firstTasks {
			action.First = append(action.First, Task{Repository: f.Repository, Place: f.Place, Message: f.Message, Hint: f.Hint})
		}
	}
	return action
}

// tokensToWin adds up, over the repositories, what each must or can shed: the
// larger of its repeated text and its worst excess over a limit. Removing the
// first reduces the second, so their sum would promise too much.
func tokensToWin(contexts []Context, findings []Finding) int {
	repeated, overBudget := map[string]int{}, map[string]bool{}
	for _, f := range findings {
		if f.Policy == "duplicate-text" {
			repeated[f.Repository] += f.Measure / usualBytesPerToken
		} else {
			overBudget[f.Repository] = true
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

func freeDisk(conversations []Conversation) Action {
	removable := slices.DeleteFunc(slices.Clone(conversations), func(c Conversation) bool { return !c.Removable })
	slices.SortStableFunc(removable, func(a, b Conversation) int { return cmp.Compare(b.Bytes, a.Bytes) })
	action := Action{Kind: FreeDisk, Count: len(removable)}
	for i, c := range removable {
		action.Bytes += c.Bytes
		if i < firstTasks {
			action.First = append(action.First, Task{
				Place:   finding.Place{Path: c.Path},
				Message: fmt.Sprintf(`"%s" is marked %s.`, cmp.Or(c.Title, c.Label, c.ID), text.List(c.Marks)),
				Hint:    "If you no longer need it, " + c.HowToRemove + ".",
				Bytes:   c.Bytes,
			})
		}
	}
	return action
}
