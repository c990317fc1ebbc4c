package audit

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"

	"agy-audit/internal/text"
	"agy-audit/policies/finding"
	"agy-audit/scanner"
	"agy-audit/scanner/facts"
)

// repoOptions are the scanner's options that the repository's config has a say in.
type repoOptions struct {
	agents, exclude []string
	limits          map[string]map[string]int
}

func repoOptionsOf(o scanner.Options) repoOptions {
	return repoOptions{o.RepoAgents, o.RepoExclude, o.RepoLimits}
}

func (r repoOptions) applyTo(o *scanner.Options) {
	o.RepoAgents, o.RepoExclude, o.RepoLimits = r.agents, r.exclude, r.limits
}

// strict returns the target for the enforced policies alone, with none of the repository's options.
func (r *Result) strict() Target {
	strict := r.target
	strict.only = map[string]bool{}
	for _, policy := range r.Policies {
		if strict.Settings.Enforced.Policies[policy.ID] && strict.Covers(facts.ScopeWorkspace) && (r.target.only == nil || r.target.only[policy.ID]) {
			strict.only[policy.ID] = true
		}
	}
	repoOptions{limits: strict.Options.Limits}.applyTo(&strict.Options)
	strict.Options.Scopes = strict.fileScopes()
	return strict
}

// gatherUnbent scans once more for the enforced policies, if the repository's config has a say in the facts.
func (r *Result) gatherUnbent(ctx context.Context) (err error) {
	if strict := r.strict(); len(strict.only) > 0 && !reflect.DeepEqual(repoOptionsOf(strict.Options), repoOptionsOf(r.target.Options)) {
		r.unbent, err = strict.engine.session.Scan(ctx, strict.Options)
	}
	return err
}

// enforce adds what the enforced policies find without the repository's agents, exclusions, limits and parameters.
// What they find with them stands too, so that a repository can be stricter.
func (r *Result) enforce(ctx context.Context) error {
	strict, set := r.strict(), *r.policies
	if len(strict.only) == 0 || r.unbent == nil && reflect.DeepEqual(set.tuning.Repo.Params, set.tuning.Outside.Params) {
		return nil
	}
	set.tuning.Repo.Params = set.tuning.Outside.Params
	found, err := strict.judge(ctx, &set, cmp.Or(r.unbent, r.Inventory))
	r.found = mergeWorst(r.found, slices.DeleteFunc(found, func(f finding.Finding) bool { return !f.InRepo() }))
	return err
}

// mergeWorst adds findings to a list. Of two that are the same fault, it keeps the more severe.
func mergeWorst(findings, more []finding.Finding) []finding.Finding {
	index := map[[2]string]int{}
	for i, f := range findings {
		index[[2]string{f.Policy, f.Fingerprint}] = i
	}
	for _, f := range more {
		if i, known := index[[2]string{f.Policy, f.Fingerprint}]; !known {
			findings = append(findings, f)
		} else if !findings[i].Severity.AtLeast(f.Severity) {
			findings[i] = f
		}
	}
	return findings
}

// noteEnforced tells whoever would waive an enforced finding that it is of no use.
func (r *Result) noteEnforced() {
	enforced, ids := r.target.Settings.Enforced, map[string]bool{}
	for _, f := range r.Outcome.Active {
		if enforced.Policies[f.Policy] && f.InRepo() {
			ids[f.Policy] = true
		}
	}
	if len(ids) > 0 {
		r.Outcome.Notices = append(r.Outcome.Notices, enforced.File+" enforces "+text.List(slices.Sorted(maps.Keys(ids)))+
			", which the repository's config, waivers and baseline cannot loosen.")
	}
}
