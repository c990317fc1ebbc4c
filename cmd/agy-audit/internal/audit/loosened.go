package audit

import (
	"cmp"

	"agy-audit/cmd/agy-audit/internal/config"
	"agy-audit/policies/finding"
)

// loosened lists the policies that would have run as they are, had the settings not switched them off or lowered them.
func (t *Target) loosened(set *policySet) (all []finding.Loosening) {
	untuned := &policySet{fromRepo: set.fromRepo}
	for _, policy := range set.policies {
		add := func(to finding.Severity, only string) {
			if to == config.Off || !to.AtLeast(policy.Severity) {
				all = append(all, finding.Loosening{Policy: policy.ID, From: policy.Severity, To: to, Only: only})
			}
		}
		inRepo := cmp.Or(set.tuning.Repo.Severities[policy.ID], policy.Severity)
		outside := cmp.Or(set.tuning.Outside.Severities[policy.ID], policy.Severity)
		switch onRepo, onRest := t.runsOn(untuned, policy); {
		case onRepo && onRest && inRepo != outside:
			add(inRepo, "repository")
			add(outside, "home")
		case onRepo:
			add(inRepo, "")
		case onRest:
			add(outside, "")
		}
	}
	return all
}
