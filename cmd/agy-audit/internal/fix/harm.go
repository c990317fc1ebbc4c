package fix

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"agy-audit/cmd/agy-audit/internal/audit"
	"agy-audit/cmd/agy-audit/internal/edit"
	"agy-audit/internal/change"
	"agy-audit/internal/estimate"
	"agy-audit/internal/text"
	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

// load works out what the agents load with a draft.
func load(ctx context.Context, target *audit.Target, draft edit.Draft) (*facts.Inventory, error) {
	drafted := over(target, draft)
	drafted.Options.LoadingOnly = true
	return drafted.Scan(ctx)
}

// shift is what a change to a draft does to the contexts of one target.
type shift struct {
	contexts      []change.Context
	before, after *facts.Inventory
}

func shiftOf(ctx context.Context, target *audit.Target, from, to edit.Draft) (s shift, err error) {
	if s.before, err = load(ctx, target, from); err != nil {
		return s, err
	}
	if s.after, err = load(ctx, target, to); err != nil {
		return s, err
	}
	renamed := change.Renames{}
	for _, file := range to {
		renamed[file.OldName] = file.Name
	}
	s.contexts = change.Contexts(s.before.Memory, s.after.Memory, renamed)
	return s, nil
}

// silenced says how a change would harm what loads in one of the targets.
func silenced(ctx context.Context, targets []*audit.Target, from, to edit.Draft) (string, error) {
	for i, target := range targets {
		s, err := shiftOf(ctx, target, from, to)
		if err != nil {
			return "", err
		}
		if harm := s.harm(from, to); harm != "" && i > 0 {
			return "in " + filepath.Base(target.Root) + ", " + harm, nil
		} else if harm != "" {
			return harm, nil
		}
	}
	return "", nil
}

// harm says how the contexts get worse. Where no text is added, a file was meant to go, unless it was only renamed.
func (s shift) harm(from, to edit.Draft) string {
	for _, c := range s.contexts {
		lost := slices.Concat(c.Stopped, c.Withdrawn)
		if c.Tokens <= c.TokensBefore {
			lost = slices.DeleteFunc(lost, func(name string) bool {
				return !slices.ContainsFunc(to, func(f edit.File) bool { return f.OldName == name && f.From != "" && !isIn(from, f) })
			})
		}
		before, after := share(s.before, c), share(s.after, c)
		overBudget := after > 100 && c.Tokens > c.TokensBefore
		switch {
		case len(lost) > 0 && overBudget:
			return fmt.Sprintf("%s's budget would go from %d%% to %d%%, and it would stop loading %s", c.AgentName, before, after, text.List(lost))
		case len(lost) > 0:
			return fmt.Sprintf("%s would stop loading %s", c.AgentName, text.List(lost))
		case overBudget && before > 100:
			return fmt.Sprintf("%s's budget is overrun already, at %d%%", c.AgentName, before)
		case overBudget:
			return fmt.Sprintf("%s's budget would go from %d%% to %d%%", c.AgentName, before, after)
		}
	}
	return ""
}

// share is the percentage of its budget that a context uses, or 0.
func share(inventory *facts.Inventory, c change.Context) int {
	for _, context := range inventory.Contexts {
		if context.Agent == c.Agent && context.Folder == c.Folder && context.Budget != nil {
			return estimate.Percent(context.Budget.Bytes, context.Budget.LimitBytes)
		}
	}
	return 0
}

// cost words what a shift adds to each turn, for the agent that it changes most.
func (s shift) cost() string {
	var most change.Context
	growth := func(c change.Context) int { return c.Tokens + c.ListingTokens - c.TokensBefore - c.ListingTokensBefore }
	for _, c := range s.contexts {
		if max(growth(c), -growth(c)) > max(growth(most), -growth(most)) {
			most = c
		}
	}
	words := text.Number(growth(most)) + " tokens a turn"
	if growth(most) >= 0 {
		words = "+" + words
	}
	if percent := share(s.after, most); percent > 0 {
		words += fmt.Sprintf(", budget %d%%", percent)
	}
	return words
}

func isIn(draft edit.Draft, file edit.File) bool {
	return slices.ContainsFunc(draft, func(f edit.File) bool { return f.Path == file.Path && string(f.After) == string(file.After) })
}

// worsened names a finding that the later state adds to other files. A fault that a rule has
// had all along is no harm, unless it shows that a new name would not help.
func worsened(before, after state) string {
	touched, about := map[string]edit.File{}, map[string]string{}
	for _, file := range after.Draft {
		if !isIn(before.Draft, file) {
			touched[file.Name] = file
		}
	}
	for _, policy := range after.Now.Policies {
		about[policy.ID] = policy.About
	}
	for _, f := range audit.Added(before.Now, after.Now) {
		file, own := touched[f.Path]
		shared := slices.ContainsFunc(f.Related, func(r finding.Related) bool { return r.Path != f.Path })
		switch {
		case f.Severity == finding.Note:
		case about[f.Policy] == "context" && f.Severity != finding.Error: // that a budget is nearly used harms nothing yet
		case about[f.Policy] == "context" && !grows(before, after):
		case !own || shared || file.From != "" && f.Severity == finding.Error:
			return fmt.Sprintf("it would add %s at %s", f.Policy, Place(f))
		}
	}
	return ""
}

// grows says whether any context has more text that is always on.
func grows(before, after state) bool {
	return slices.ContainsFunc(change.Contexts(before.Now.Inventory.Memory, after.Now.Inventory.Memory, nil), func(c change.Context) bool {
		return c.Tokens > c.TokensBefore
	})
}
