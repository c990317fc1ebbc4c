package audit

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"

	"agy-audit/cmd/agy-audit/internal/config"
	"agy-audit/cmd/agy-audit/internal/triage"
	"agy-audit/internal/change"
	"agy-audit/policies"
	"agy-audit/policies/finding"
	"agy-audit/scanner"
	"agy-audit/scanner/facts"
)

// Target is a path with its settings and policies. It can be audited any number of times. Options.Drafts
// or Options.Commit may be changed between audits, or in a copy.
type Target struct {
	// Root is the folder that the paths in findings are relative to.
	Root     string
	Settings *config.Settings
	// Options start as the settings give them. Cleanup also turns on the cleanup policies.
	Options scanner.Options

	engine    *Engine
	request   config.Request
	policySet func() (*policySet, error)
	// judged holds, by path, the global files that another part of the same report has judged.
	judged map[string]facts.File
	// only, unless nil, holds the IDs of the policies to run.
	only map[string]bool
	// ranBefore, in the later side of a comparison, holds the keys of what ran by itself in the earlier.
	ranBefore map[string]bool
}

// Result is one audit.
type Result struct {
	Inventory *facts.Inventory
	Outcome   finding.Outcome
	// Policies are those that ran, as the settings tune them.
	Policies []finding.Policy
	// Comparison is set by CompareWithBase.
	Comparison *change.Comparison

	// found holds all findings before triage, and difference tells which of them a change adds.
	found      []finding.Finding
	difference change.Difference
	// unbent are the facts without the repository's settings, if enforcing needs them.
	unbent *facts.Inventory
	// compared, unless nil, says whether the earlier side looked where a finding is.
	compared func(finding.Finding) bool
	// target is as it stood for this audit.
	target   Target
	policies *policySet
	triage   triage.Triage
}

// Covers says whether a scope is scanned.
func (t *Target) Covers(scope facts.Scope) bool {
	return len(t.Options.Scopes) == 0 || slices.Contains(t.Options.Scopes, scope)
}

// WorkspaceOnly says whether nothing of the user's own is scanned.
func (t *Target) WorkspaceOnly() bool {
	return !t.Covers(facts.ScopeGlobal) && !t.Covers(facts.ScopeHistory)
}

// Scan gathers the facts and judges nothing.
func (t *Target) Scan(ctx context.Context) (*facts.Inventory, error) {
	options, end := t.withProgress()
	defer end()
	return t.engine.session.Scan(ctx, options)
}

// Dismiss marks the secrets that have these fingerprints as rotated or false, and returns their places.
func (t *Target) Dismiss(ctx context.Context, fingerprints []string, reason string) ([]facts.Secret, error) {
	options, end := t.withProgress()
	defer end()
	return t.engine.session.Dismiss(ctx, options, fingerprints, reason)
}

func (t *Target) withProgress() (options scanner.Options, end func()) {
	if options, end = t.Options, func() {}; t.engine.host.Progress != nil && !t.Options.Before {
		options.Progress, end = t.engine.host.Progress()
	}
	return options, end
}

// Audit scans, judges, and hides what is baselined, waived or dismissed.
// The findings of a file include those that it causes in others.
func (t *Target) Audit(ctx context.Context) (*Result, error) {
	baseline, err := t.baseline()
	if err != nil {
		return nil, err
	}
	return t.AuditAgainst(ctx, baseline)
}

func (t *Target) baseline() (triage.Baseline, error) {
	if !t.Covers(facts.ScopeWorkspace) {
		return triage.Baseline{}, nil
	}
	return t.Settings.ReadBaseline(false)
}

// AuditAgainst is Audit with a given baseline.
func (t *Target) AuditAgainst(ctx context.Context, baseline triage.Baseline) (*Result, error) {
	r, err := t.gather(ctx)
	if err != nil {
		return nil, err
	}
	if err := r.judge(ctx); err != nil {
		return nil, err
	}
	caused, err := r.causedElsewhere(ctx)
	if err != nil {
		return nil, err
	}
	r.settle(baseline, caused)
	r.noteEnforced()
	r.noteTrash()
	return r, nil
}

// gather starts a result with its facts.
func (t *Target) gather(ctx context.Context) (*Result, error) {
	inventory, set, err := t.scanAndCompile(ctx)
	if err != nil {
		return nil, err
	}
	ran := t.policiesRun(set)
	if len(ran) == 0 && set.tuning.Only != nil {
		return nil, errors.New(`--only: none of these policies runs here` + "\n" + `They are off, or belong to "agy-audit report"`)
	}
	r := &Result{Inventory: inventory, Policies: ran, target: *t, policies: set}
	return r, r.gatherUnbent(ctx)
}

// judge finds the faults in all files, whichever were named.
func (r *Result) judge(ctx context.Context) (err error) {
	if r.found, err = r.target.judge(ctx, r.policies, r.Inventory); err == nil {
		err = r.enforce(ctx)
	}
	finding.Sort(r.found, r.Policies)
	return err
}

// settle gives the result its outcome. Of the findings that do not concern a named file, it takes those for which also is true.
func (r *Result) settle(baseline triage.Baseline, also func(finding.Finding) bool) {
	r.triage = triage.Triage{
		Policies: r.Policies, Waivers: r.policies.tuning.Waivers, Baseline: baseline,
		Today: r.Inventory.Today, Coverage: r.target.coverage(r.Inventory, r.Policies),
		Enforced: r.target.Settings.Enforced.Policies, TrustsBaseline: !r.target.Settings.Baseline.InRepo,
	}
	found, isAside := r.found, func(f finding.Finding) bool { return !r.concerns(f) && !also(f) }
	if slices.ContainsFunc(found, isAside) {
		found = slices.DeleteFunc(slices.Clone(found), isAside)
	}
	r.Outcome = r.triage.Apply(found)
	r.Outcome.Loosened = r.target.loosened(r.policies)
}

// scanAndCompile prepares the policies while the scan runs. A mistake in them ends the scan early.
func (t *Target) scanAndCompile(ctx context.Context) (*facts.Inventory, *policySet, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var set *policySet
	compiled := make(chan error, 1)
	go func() {
		var err error
		if set, err = t.compiledPolicies(ctx); err != nil {
			cancel()
		}
		compiled <- err
	}()
	scanned := *t
	if t.coversProject() {
		scanned.Options.Loaded = t.expectPolicies
	}
	inventory, scanErr := scanned.Scan(ctx)
	if err := cmp.Or(<-compiled, scanErr); err != nil {
		return nil, nil, err
	}
	if t.request.Committed == nil {
		t.engine.warn(set.tuning.Warnings...)
	}
	return inventory, set, nil
}

// expectPolicies starts to compile those that the first facts call for, since a core is idle while git answers.
func (t *Target) expectPolicies(early *facts.Inventory) {
	if builtin, err := policies.Builtin(); err == nil { // compiledPolicies reports an error
		early.MissingPaths = []facts.MissingPath{{}} // nine projects in ten name one
		if t.Options.Cleanup && t.Covers(facts.ScopeHistory) {
			early.Conversations = []facts.Conversation{{}}
		}
		builtin.Expect(early)
	}
}

// coversProject says whether all of a folder's memory is judged, and not one file or only what loads.
func (t *Target) coversProject() bool {
	info, err := os.Stat(cmp.Or(t.Options.Path, "."))
	return t.Covers(facts.ScopeWorkspace) && !t.Options.LoadingOnly && err == nil && info.IsDir()
}

// Fails says whether an active finding reaches the level of fail-on.
func (r *Result) Fails() bool { return slices.ContainsFunc(r.Outcome.Active, r.target.Settings.Fails) }

// Recording is the baseline that accepts an audit's findings.
type Recording struct {
	Baseline triage.Baseline
	// Unchecked counts the earlier entries that were kept because the audit did not look for them.
	Unchecked int
	// Secrets counts the findings that stay active, since a secret is never recorded.
	Secrets int
}

// Record returns the baseline to replace the one that the audit ran against.
func (r *Result) Record() Recording {
	next, unchecked := r.triage, 0
	next.Baseline, unchecked = r.triage.Record(r.Outcome)
	next.TrustsBaseline = true // so that only secrets are left
	return Recording{Baseline: next.Baseline, Unchecked: unchecked, Secrets: len(next.Apply(r.Outcome.Active).Active)}
}
