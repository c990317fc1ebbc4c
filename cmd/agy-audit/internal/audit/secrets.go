package audit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"

	"agy-audit/cmd/agy-audit/internal/config"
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
	whole.Options.Trails = &scanner.Trails{}
	result, err := whole.Audit(ctx)
	return result, whole.Options.Copies, err
}

// InOtherProjects finds some secrets of AuditStores in the rules, config and commits of the other projects that
// conversations name. Their paths start at the home. It also returns the projects that could not be scanned.
func (r *Result) InOtherProjects(ctx context.Context, stories []string) (places []facts.Secret, unscanned []string, _ error) {
	here := r.target
	here.Options.Scopes = []facts.Scope{facts.ScopeWorkspace} // so that the conversations need not be listed again
	roots, err := here.Projects(ctx, "")
	if err != nil {
		return nil, nil, err
	}
	request := here.request
	request.Scopes = here.Options.Scopes
	for _, root := range roots {
		if _, err := os.Stat(root); errors.Is(err, fs.ErrNotExist) || root == here.Root {
			continue
		}
		found, err := here.secretsAt(ctx, root, request)
		if err != nil {
			unscanned = append(unscanned, here.fromHome(root))
		}
		for _, place := range found {
			if place.Holder != facts.HolderConversation && (finding.Place{Path: place.Path}).InRepo() && slices.Contains(stories, place.Story) {
				place.Path = path.Join(here.fromHome(root), place.Path)
				places = append(places, place)
			}
		}
	}
	return places, unscanned, ctx.Err()
}

// secretsAt scans another project. The target's trails give its secrets the stories that they have here.
func (t *Target) secretsAt(ctx context.Context, root string, request config.Request) ([]facts.Secret, error) {
	project, err := t.engine.Open(root, request)
	if err != nil {
		return nil, err
	}
	project.Options.Trails = t.Options.Trails
	inventory, err := project.Scan(ctx)
	if err != nil {
		return nil, err
	}
	return inventory.Secrets, nil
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
