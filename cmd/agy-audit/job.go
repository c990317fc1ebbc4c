package main

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"agy-audit/cmd/agy-audit/internal/config"
	"agy-audit/cmd/agy-audit/internal/triage"
	"agy-audit/policies/finding"
	"agy-audit/report"
	"agy-audit/scanner"
	"agy-audit/scanner/facts"
)

// job is one command's work on one path, with its settings resolved.
type job struct {
	app *app
	// root is the folder that the paths in findings are relative to.
	root     string
	settings *config.Settings
	// options may be adjusted before scan or audit. Cleanup also turns on the cleanup policies.
	options scanner.Options
	// outputs are stdout and then each --output.
	outputs []output
}

// newJob resolves the command's flags, the environment and the config files for
// path. If scopes are given, they replace --scope.
func (a *app) newJob(cmd *cobra.Command, path string, scopes ...facts.Scope) (*job, error) {
	return a.newJobFor(cmd, path, config.Request{Scopes: scopes})
}

func (a *app) newJobFor(cmd *cobra.Command, path string, request config.Request) (*job, error) {
	root, err := scanner.Root(path)
	if err != nil {
		return nil, err
	}
	settings, err := config.Load(cmd.Flags(), root, request)
	if err != nil {
		return nil, err
	}
	a.warnOnce(settings.Warnings)
	j := &job{app: a, root: root, settings: settings, options: settings.Scanner}
	j.options.Path, j.options.Now = path, a.now()
	j.outputs, err = chooseOutputs(cmd, settings.Format)
	return j, err
}

// covers says whether a scope is scanned.
func (j *job) covers(scope facts.Scope) bool {
	return len(j.options.Scopes) == 0 || slices.Contains(j.options.Scopes, scope)
}

// workspaceOnly says whether nothing of the user's own is scanned.
func (j *job) workspaceOnly() bool {
	return !j.covers(facts.ScopeGlobal) && !j.covers(facts.ScopeHistory)
}

// scan gathers the facts and judges nothing.
func (j *job) scan(ctx context.Context) (*facts.Inventory, error) {
	options := j.options
	if bar := j.app.newProgress(); bar != nil && options.Progress == nil {
		defer bar.clear()
		options.Progress = bar.update
	}
	return scanner.Scan(ctx, options)
}

// audit scans, judges, and hides what is baselined, waived or dismissed.
func (j *job) audit(ctx context.Context) (report.Scan, error) {
	var baseline triage.Baseline
	var err error
	if j.covers(facts.ScopeWorkspace) {
		if baseline, err = j.settings.ReadBaseline(false); err != nil {
			return report.Scan{}, err
		}
	}
	result, _, err := j.auditAgainst(ctx, baseline)
	return result, err
}

// auditAgainst is audit with a given baseline. It also returns how it triaged.
func (j *job) auditAgainst(ctx context.Context, baseline triage.Baseline) (report.Scan, triage.Triage, error) {
	inventory, judges, err := j.scanAndCompile(ctx)
	if err != nil {
		return report.Scan{}, triage.Triage{}, err
	}
	findings, err := j.judge(ctx, judges, inventory)
	if err != nil {
		return report.Scan{}, triage.Triage{}, err
	}
	if only := inventory.Only; only != "" {
		findings = slices.DeleteFunc(findings, func(f finding.Finding) bool { return !concerns(f, only) })
	}
	ran := j.policiesRun(judges)
	finding.Sort(findings, ran)
	sorter := triage.Triage{
		Policies: ran, Waivers: judges.tuning.Waivers, Baseline: baseline, Today: inventory.Today, Coverage: j.coverage(inventory, ran),
	}
	return report.Scan{
		Version: programVersion(), Inventory: inventory, Outcome: sorter.Apply(findings), Policies: ran,
		ShowHidden: j.settings.ShowHidden, Verbose: j.settings.Verbose, Warn: j.app.warn,
	}, sorter, nil
}

// concerns says whether a finding is in a file, or points to it.
func concerns(f finding.Finding, path string) bool {
	return f.Path == path || slices.ContainsFunc(f.Related, func(r finding.Related) bool { return r.Path == path })
}

// scanAndCompile prepares the policies while the scan runs. A mistake in them ends the scan early.
func (j *job) scanAndCompile(ctx context.Context) (*facts.Inventory, *panel, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var judges *panel
	compiled := make(chan error, 1)
	go func() {
		var err error
		if judges, err = j.loadPanel(); err == nil {
			err = judges.compile(ctx)
		}
		if err != nil {
			cancel()
		}
		compiled <- err
	}()
	inventory, scanErr := j.scan(ctx)
	if err := cmp.Or(<-compiled, scanErr); err != nil {
		return nil, nil, err
	}
	j.app.warnOnce(judges.tuning.Warnings)
	return inventory, judges, nil
}

// verdict returns errFindings if an active finding reaches --fail-on.
func (j *job) verdict(outcome finding.Outcome) error {
	if slices.ContainsFunc(outcome.Active, j.settings.Fails) {
		return errFindings
	}
	return nil
}
