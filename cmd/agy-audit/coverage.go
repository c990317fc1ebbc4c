package main

import (
	"slices"

	"agy-audit/cmd/agy-audit/internal/triage"
	"agy-audit/internal/glob"
	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

// coverage says what the scan looked at in full.
func (j *job) coverage(inventory *facts.Inventory, ran []finding.Policy) triage.Coverage {
	o := j.options
	whole := len(o.Agents) == 0 && !o.LoadingOnly && inventory.Only == "" && (inventory.Workspace == nil || inventory.Workspace.Start == ".")
	allHistory := j.covers(facts.ScopeHistory) && !o.Here && o.NewerThan == 0 && !o.SkipBodies
	unread := map[string]bool{}
	for _, file := range inventory.Files {
		unread[file.Path] = file.Problem != nil
	}
	for _, gap := range inventory.Gaps {
		unread[gap.Path] = true
	}
	coverage := triage.Coverage{
		Repo:     whole && j.covers(facts.ScopeWorkspace),
		Outside:  whole && j.covers(facts.ScopeGlobal) && allHistory,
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
