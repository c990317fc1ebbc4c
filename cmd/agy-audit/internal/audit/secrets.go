package audit

import (
	"context"
	"fmt"
	"slices"

	"agy-audit/cmd/agy-audit/internal/edit"
	"agy-audit/internal/text"
	"agy-audit/policies/finding"
	"agy-audit/scanner"
	"agy-audit/scanner/facts"
)

// AuditStores is Audit of every conversation, whatever the settings narrow a scan to. It also returns the means to find a secret's copies.
func (t *Target) AuditStores(ctx context.Context) (*Result, *scanner.Copies, error) {
	whole := *t
	if !t.Covers(facts.ScopeHistory) {
		whole.Options.Scopes = append(slices.Clone(t.Options.Scopes), facts.ScopeHistory)
	}
	if t.request.Flags["agent"] == nil {
		whole.Options.Agents = nil
	}
	whole.Options.Here, whole.Options.NewerThan, whole.Options.Copies = false, 0, &scanner.Copies{}
	result, err := whole.Audit(ctx)
	return result, whole.Options.Copies, err
}

// Stories names the secrets that have a finding of one of these severities, dismissed or not. A waived one is left out.
func (r *Result) Stories(severities ...finding.Severity) (stories []string) {
	dismissed := map[string]bool{}
	for _, place := range r.Inventory.Secrets {
		dismissed[place.Story] = place.Dismissed
	}
	for i, f := range slices.Concat(r.Outcome.Active, r.Outcome.Hidden) {
		if isDismissed, isSecret := dismissed[f.Story]; isSecret && slices.Contains(severities, f.Severity) && (i < len(r.Outcome.Active) || isDismissed) {
			stories = append(stories, f.Story)
		}
	}
	slices.Sort(stories)
	return slices.Compact(stories)
}

// noteTrash tells of the secrets that went into the trash, where no scan looks.
func (r *Result) noteTrash() {
	if r.Inventory.HistoryTotals == nil {
		return
	}
	entries, _ := edit.Entries(r.target.Options.Home) // each command that writes tells of a damaged journal
	count := 0
	for _, e := range entries {
		if e.InTrash() {
			count += e.Secrets
		}
	}
	if count > 0 {
		r.Outcome.Notices = append(r.Outcome.Notices, fmt.Sprintf("The trash holds conversations with %s. %s deletes them for good.",
			text.Count(count, "secret"), WriteCommand(r.target.Options.Home, "clean", "--empty-trash")))
	}
}
