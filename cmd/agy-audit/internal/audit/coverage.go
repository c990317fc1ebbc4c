package audit

import (
	"slices"

	"agy-audit/cmd/agy-audit/internal/triage"
	"agy-audit/internal/glob"
	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

// coverage says what the scan looked at in full.
func (t *Target) coverage(inventory *facts.Inventory, ran []finding.Policy) triage.Coverage {
	o := t.Options
	whole := len(o.Agents) == 0 && !o.LoadingOnly && inventory.Only == "" && (inventory.Workspace == nil || inventory.Workspace.Start == ".")
	allHistory := t.Covers(facts.ScopeHistory) && !o.Here && o.NewerThan == 0 && !o.SkipBodies
	unread := map[string]bool{}
	for _, file := range inventory.Files {
		unread[file.Path] = file.Problem != nil
	}
	for _, gap := range inventory.Gaps {
		unread[gap.Path] = true
	}
	coverage := triage.Coverage{
		Repo:     whole && t.Covers(facts.ScopeWorkspace),
		Outside:  whole && t.Covers(facts.ScopeGlobal) && allHistory,
		Policies: map[string]bool{},
		Skipped:  func(path string) bool { return unread[path] || glob.MatchAny(o.Exclude, path) },
	}
	for _, policy := range ran {
		coverage.Policies[policy.ID] = !slices.ContainsFunc(inventory.MissingEvidence, func(missing facts.MissingEvidence) bool {
			return policy.WeakenedBy(missing.Kind)
		})
	}
	return coverage
}
