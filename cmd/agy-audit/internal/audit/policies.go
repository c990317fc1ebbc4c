package audit

import (
	"cmp"
	"context"
	"maps"

	"agy-audit/cmd/agy-audit/internal/config"
	"agy-audit/policies"
	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

// policySet is all the policies of one target, and how its settings tune them.
type policySet struct {
	// catalogs holds the built-in policies, then the user's, then the repository's, where there are any.
	catalogs []*policies.Catalog
	// repo is the repository's catalog, or nil. It may be a stranger's.
	repo *policies.Catalog
	// fromRepo holds the IDs of its policies.
	fromRepo map[string]bool
	policies []finding.Policy
	tuning   config.Tuning
}

func (e *Engine) loadPolicies(root string, settings *config.Settings) (*policySet, error) {
	builtin, err := policies.Builtin()
	if err != nil {
		return nil, err
	}
	set := &policySet{catalogs: []*policies.Catalog{builtin}, fromRepo: map[string]bool{}}
	if len(settings.UserPolicies) > 0 {
		user, err := e.userCatalog(settings.UserPolicies, builtin)
		if err != nil {
			return nil, err
		}
		set.catalogs = append(set.catalogs, user)
	}
	if len(settings.RepoPolicies) > 0 {
		if set.repo, err = loadCatalog(root, settings.RepoPolicies, set.catalogs...); err != nil {
			return nil, err
		}
		set.catalogs = append(set.catalogs, set.repo)
	}
	for _, catalog := range set.catalogs {
		for _, policy := range catalog.Policies() {
			set.policies, set.fromRepo[policy.ID] = append(set.policies, policy), catalog == set.repo
		}
	}
	set.tuning, err = settings.Tune(set.policies)
	return set, err
}

func loadCatalog(root string, dirs []config.Path, others ...*policies.Catalog) (*policies.Catalog, error) {
	var folders []policies.Folder
	for _, dir := range dirs {
		fsys, closeDir, err := dir.Open(root)
		if err != nil {
			return nil, err
		}
		defer closeDir()
		folders = append(folders, policies.Folder{Name: dir.Name, FS: fsys})
	}
	return policies.Custom(folders, others...)
}

func (t *Target) compiledPolicies(ctx context.Context) (*policySet, error) {
	set, err := t.policySet()
	if err != nil {
		return nil, err
	}
	for _, catalog := range set.catalogs {
		if err := catalog.Compile(ctx); err != nil {
			return nil, err
		}
	}
	return set, nil
}

// Policies lists the built-in and custom policies as they are tuned in the repository, those that are off too.
func (t *Target) Policies(ctx context.Context) ([]finding.Policy, error) {
	set, err := t.compiledPolicies(ctx)
	if err != nil {
		return nil, err
	}
	t.engine.warn(set.tuning.Warnings...)
	listed := make([]finding.Policy, len(set.policies))
	for i, policy := range set.policies {
		listed[i] = tuned(policy, set.tuning.Repo)
	}
	return listed, nil
}

// runsOn says whether a policy judges the repository, and whether it judges the rest.
func (t *Target) runsOn(set *policySet, policy finding.Policy) (repo, outside bool) {
	leavesOut := func(only map[string]bool) bool { return only != nil && !only[policy.ID] }
	if policy.Family == policies.FamilyCleanup && !t.Options.Cleanup || leavesOut(t.only) || leavesOut(set.tuning.Only) {
		return false, false
	}
	return t.Covers(facts.ScopeWorkspace) && set.tuning.Repo.Severities[policy.ID] != config.Off,
		!t.WorkspaceOnly() && !set.fromRepo[policy.ID] && set.tuning.Outside.Severities[policy.ID] != config.Off
}

// policiesRun lists the policies that run, with the severity and parameters that they have here.
func (t *Target) policiesRun(set *policySet) []finding.Policy {
	var ran []finding.Policy
	for _, policy := range set.policies {
		if repo, outside := t.runsOn(set, policy); repo {
			ran = append(ran, tuned(policy, set.tuning.Repo))
		} else if outside {
			ran = append(ran, tuned(policy, set.tuning.Outside))
		}
	}
	return ran
}

func tuned(policy finding.Policy, overrides config.Overrides) finding.Policy {
	policy.Severity, policy.Params = cmp.Or(overrides.Severities[policy.ID], policy.Severity), maps.Clone(policy.Params)
	maps.Copy(policy.Params, overrides.Params[policy.ID])
	return policy
}
