package main

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"

	"agy-audit/cmd/agy-audit/internal/config"
	"agy-audit/policies"
	"agy-audit/policies/finding"
	"agy-audit/scanner"
	"agy-audit/scanner/facts"
)

// panel is all the policies of one run, and how the settings tune them.
type panel struct {
	// catalogs holds the built-in policies, then the user's, then the repository's, where there are any.
	catalogs []*policies.Catalog
	// repo is the repository's catalog, or nil.
	repo     *policies.Catalog
	policies []finding.Policy
	tuning   config.Tuning
}

func (j *job) loadPanel() (*panel, error) {
	builtin, err := policies.Builtin()
	if err != nil {
		return nil, err
	}
	p := &panel{catalogs: []*policies.Catalog{builtin}}
	if _, err := p.addCustom(j, false); err != nil {
		return nil, err
	}
	if p.repo, err = p.addCustom(j, true); err != nil {
		return nil, err
	}
	for _, catalog := range p.catalogs {
		p.policies = append(p.policies, catalog.Policies()...)
	}
	p.tuning, err = j.settings.Tune(p.policies)
	return p, err
}

// addCustom loads the policy folders that are in the repository, or those that are not.
func (p *panel) addCustom(j *job, inRepo bool) (*policies.Catalog, error) {
	var folders []policies.Folder
	for _, dir := range j.settings.PolicyDirs {
		if dir.InRepo != inRepo {
			continue
		}
		fsys, closeDir, err := dir.Open(j.root)
		if err != nil {
			return nil, err
		}
		defer closeDir()
		folders = append(folders, policies.Folder{Name: dir.Name, FS: fsys})
	}
	if len(folders) == 0 {
		return nil, nil
	}
	catalog, err := policies.Custom(folders, p.catalogs...)
	p.catalogs = append(p.catalogs, catalog)
	return catalog, err
}

func (p *panel) compile(ctx context.Context) error {
	for _, catalog := range p.catalogs {
		if err := catalog.Compile(ctx); err != nil {
			return err
		}
	}
	return nil
}

// runsOn says whether a policy judges the repository in this job, and whether it judges the rest.
func (j *job) runsOn(p *panel, catalog *policies.Catalog, policy finding.Policy) (repo, outside bool) {
	if policy.Family == policies.FamilyCleanup && !j.options.Cleanup {
		return false, false
	}
	return j.covers(facts.ScopeWorkspace) && p.tuning.Repo.Severities[policy.ID] != config.Off,
		!j.workspaceOnly() && catalog != p.repo && p.tuning.Outside.Severities[policy.ID] != config.Off
}

// policiesRun lists the policies that run, with the severity and parameters that they have here.
func (j *job) policiesRun(p *panel) []finding.Policy {
	var ran []finding.Policy
	for _, catalog := range p.catalogs {
		for _, policy := range catalog.Policies() {
			if repo, outside := j.runsOn(p, catalog, policy); repo {
				ran = append(ran, tuned(policy, p.tuning.Repo))
			} else if outside {
				ran = append(ran, tuned(policy, p.tuning.Outside))
			}
		}
	}
	return ran
}

func tuned(policy finding.Policy, overrides config.Overrides) finding.Policy {
	policy.Severity, policy.Params = cmp.Or(overrides.Severities[policy.ID], policy.Severity), maps.Clone(policy.Params)
	maps.Copy(policy.Params, overrides.Params[policy.ID])
	return policy
}

// judge evaluates every catalog, and gives the findings their configured severities.
func (j *job) judge(ctx context.Context, p *panel, inventory *facts.Inventory) ([]finding.Finding, error) {
	var findings []finding.Finding
	for _, catalog := range p.catalogs {
		evaluate := j.evaluateTrusted
		if catalog == p.repo {
			evaluate = j.evaluateRepo
		}
		found, err := evaluate(ctx, p, catalog, inventory)
		if err != nil {
			return nil, err
		}
		findings = append(findings, found...)
	}
	for i, f := range findings {
		overrides := p.tuning.Outside
		if f.InRepo() {
			overrides = p.tuning.Repo
		}
		findings[i].Severity = cmp.Or(overrides.Severities[f.Policy], f.Severity)
	}
	return slices.DeleteFunc(findings, func(f finding.Finding) bool { return f.Severity == config.Off }), nil
}

// evaluateTrusted lets a catalog see all the facts. A policy whose parameters the
// repository has set runs twice, so that they cannot silence anything outside it.
func (j *job) evaluateTrusted(ctx context.Context, p *panel, catalog *policies.Catalog, inventory *facts.Inventory) ([]finding.Finding, error) {
	twice := map[string]bool{}
	findings, err := catalog.Evaluate(ctx, inventory, policies.Options{Params: p.tuning.Repo.Params, Skip: func(policy finding.Policy) bool {
		repo, outside := j.runsOn(p, catalog, policy)
		if outside && !reflect.DeepEqual(p.tuning.Repo.Params[policy.ID], p.tuning.Outside.Params[policy.ID]) {
			twice[policy.ID] = true
		}
		return !repo && !outside
	}})
	if err != nil || len(twice) == 0 {
		return findings, err
	}
	again, err := catalog.Evaluate(ctx, inventory, policies.Options{
		Params: p.tuning.Outside.Params, Skip: func(policy finding.Policy) bool { return !twice[policy.ID] },
	})
	return append(
		slices.DeleteFunc(findings, func(f finding.Finding) bool { return twice[f.Policy] && !f.InRepo() }),
		slices.DeleteFunc(again, finding.Finding.InRepo)...), err
}

// evaluateRepo shows the repository's policies a scan of the workspace alone.
// Filtering the full inventory would leak whichever fact the filter forgot.
func (j *job) evaluateRepo(ctx context.Context, p *panel, catalog *policies.Catalog, inventory *facts.Inventory) ([]finding.Finding, error) {
	if !j.covers(facts.ScopeWorkspace) {
		j.app.warnOnce([]string{"the policies in the repository did not run: they see only the workspace scope"})
		return nil, nil
	}
	if !j.workspaceOnly() {
		options := j.options
		options.Scopes = []facts.Scope{facts.ScopeWorkspace}
		var err error
		if inventory, err = scanner.Scan(ctx, options); err != nil {
			return nil, err
		}
	}
	return catalog.Evaluate(ctx, inventory, policies.Options{Params: p.tuning.Repo.Params, RepoOnly: true, Skip: func(policy finding.Policy) bool {
		repo, _ := j.runsOn(p, catalog, policy)
		return !repo
	}})
}
