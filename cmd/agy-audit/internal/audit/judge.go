package audit

import (
	"cmp"
	"context"
	"reflect"
	"slices"

	"agy-audit/cmd/agy-audit/internal/config"
	"agy-audit/policies"
	"agy-audit/policies/finding"
	"agy-audit/scanner"
	"agy-audit/scanner/facts"
)

// judge evaluates every catalog, and gives the findings their configured severities.
func (t *Target) judge(ctx context.Context, set *policySet, inventory *facts.Inventory) (findings []finding.Finding, err error) {
	t.markNew(inventory)
	for _, catalog := range set.catalogs {
		var found []finding.Finding
		if catalog == set.repo {
			found, err = t.evaluateRepo(ctx, set, inventory)
		} else {
			found, err = t.evaluateTrusted(ctx, set, catalog, inventory)
		}
		if err != nil {
			return nil, err
		}
		if findings == nil {
			findings = found
		} else {
			findings = append(findings, found...)
		}
	}
	redactMessages(findings, set.policies)
	for i := range findings {
		f := &findings[i]
		overrides := set.tuning.Outside
		if f.InRepo() {
			overrides = set.tuning.Repo
		}
		f.Severity = cmp.Or(overrides.Severities[f.Policy], f.Severity)
	}
	return slices.DeleteFunc(findings, func(f finding.Finding) bool { return f.Severity == config.Off }), nil
}

// redactMessages masks what they may quote of a user's text. The thousands of built-in
// marks on conversations need none: their titles and labels were masked in the same way, and the report
// lists their IDs and folders as they are.
func redactMessages(findings []finding.Finding, all []finding.Policy) {
	isMark := map[string]bool{}
	for _, policy := range all {
		isMark[policy.ID] = policy.Family == policies.FamilyCleanup && policy.Mark != ""
	}
	redacted := map[string]string{} // hundreds of files can share one message
	for i := range findings {
		f := &findings[i]
		if isMark[f.Policy] {
			continue
		}
		if redacted[f.Message] == "" {
			redacted[f.Message] = scanner.Redact(f.Message)
		}
		f.Message = redacted[f.Message]
		for j, related := range f.Related {
			f.Related[j].Message = scanner.Redact(related.Message)
		}
	}
}

// evaluateTrusted lets a catalog see all the facts. A policy whose parameters the
// repository has set runs twice, so that they cannot silence anything outside it.
func (t *Target) evaluateTrusted(ctx context.Context, set *policySet, catalog *policies.Catalog, inventory *facts.Inventory) ([]finding.Finding, error) {
	inRepo, outside := set.tuning.Repo.Params, set.tuning.Outside.Params
	runs, twice := map[string]bool{}, map[string]bool{}
	for _, policy := range catalog.Policies() {
		onRepo, onRest := t.runsOn(set, policy)
		runs[policy.ID] = onRepo || onRest
		if onRest && !reflect.DeepEqual(inRepo[policy.ID], outside[policy.ID]) {
			twice[policy.ID] = true
		}
	}
	findings, err := t.evaluate(ctx, catalog, inventory, inRepo, runs)
	if err != nil || len(twice) == 0 {
		return findings, err
	}
	again, err := t.evaluate(ctx, catalog, inventory, outside, twice)
	return append(
		slices.DeleteFunc(findings, func(f finding.Finding) bool { return twice[f.Policy] && !f.InRepo() }),
		slices.DeleteFunc(again, finding.Finding.InRepo)...), err
}

// evaluate runs the chosen policies. Those that judge file by file are not shown a file that was judged with the same facts.
func (t *Target) evaluate(
	ctx context.Context, catalog *policies.Catalog, inventory *facts.Inventory, params map[string]map[string]any, chosen map[string]bool,
) ([]finding.Finding, error) {
	narrow := len(t.judged) > 0
	findings, err := catalog.Evaluate(ctx, inventory, policies.Options{Params: params, Skip: func(p finding.Policy) bool {
		return !chosen[p.ID] || narrow && p.PerFile
	}})
	if err != nil || !narrow {
		return findings, err
	}
	fresh := *inventory
	fresh.Files = slices.DeleteFunc(slices.Clone(fresh.Files), func(file facts.File) bool { return reflect.DeepEqual(file, t.judged[file.Path]) })
	more, err := catalog.Evaluate(ctx, &fresh, policies.Options{Params: params, Skip: func(p finding.Policy) bool { return !chosen[p.ID] || !p.PerFile }})
	return append(findings, more...), err
}

// evaluateRepo shows the repository's policies a scan of the workspace alone. Filtering the full inventory
// would leak whichever fact the filter forgot. The session has the files' analysis and git's log already.
func (t *Target) evaluateRepo(ctx context.Context, set *policySet, inventory *facts.Inventory) ([]finding.Finding, error) {
	if !t.Covers(facts.ScopeWorkspace) {
		t.engine.warn("the policies in the repository did not run: they see only the workspace scope")
		return nil, nil
	}
	skip := func(p finding.Policy) bool {
		onRepo, _ := t.runsOn(set, p)
		return !onRepo
	}
	if len(slices.DeleteFunc(set.repo.Policies(), skip)) == 0 {
		return nil, nil
	}
	if !t.WorkspaceOnly() {
		options := t.Options
		options.Scopes, options.LoadingOnly = []facts.Scope{facts.ScopeWorkspace}, false
		var err error
		if inventory, err = t.engine.session.Scan(ctx, options); err != nil {
			return nil, err
		}
		t.markNew(inventory)
	}
	return set.repo.Evaluate(ctx, inventory, policies.Options{Params: set.tuning.Repo.Params, RepoOnly: true, Skip: skip})
}
