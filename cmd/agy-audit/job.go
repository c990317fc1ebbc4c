package main

import (
	"context"

	"github.com/spf13/cobra"

	"agy-audit/cmd/agy-audit/internal/config"
	"agy-audit/policies"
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

// newJob resolves the command's flags, the environment and the config files for path.
func (a *app) newJob(cmd *cobra.Command, path string) (*job, error) {
	root, err := scanner.Root(path)
	if err != nil {
		return nil, err
	}
	settings, err := config.Load(cmd.Flags(), root)
	if err != nil {
		return nil, err
	}
	j := &job{app: a, root: root, settings: settings, options: settings.Scanner}
	j.options.Path, j.options.Now = path, a.now()
	j.outputs, err = chooseOutputs(cmd, settings.Format)
	return j, err
}

// scan gathers the facts and judges nothing.
func (j *job) scan(ctx context.Context) (*facts.Inventory, error) {
	return scanner.Scan(ctx, j.options)
}

// audit scans, judges, and hides what is baselined, waived or dismissed.
func (j *job) audit(ctx context.Context) (report.Scan, error) {
	result := report.Scan{Version: programVersion(), ShowHidden: j.settings.ShowHidden, Verbose: j.settings.Verbose, Warn: j.app.warn}
	catalog, err := policies.Builtin()
	if err != nil {
		return result, err
	}
	if result.Inventory, err = j.scan(ctx); err != nil {
		return result, err
	}
	skip := func(p finding.Policy) bool { return p.Family == policies.FamilyCleanup && !j.options.Cleanup }
	for _, policy := range catalog.Policies() {
		if !skip(policy) {
			result.Policies = append(result.Policies, policy)
		}
	}
	findings, err := catalog.Evaluate(ctx, result.Inventory, policies.Options{Skip: skip})
	for _, f := range findings {
		if f.HiddenBy == "" {
			result.Outcome.Active = append(result.Outcome.Active, f)
		} else {
			result.Outcome.Hidden = append(result.Outcome.Hidden, f)
		}
	}
	return result, err
}

// verdict returns errFindings if an active finding reaches --fail-on.
func (j *job) verdict(outcome finding.Outcome) error {
	for _, f := range outcome.Active {
		if f.Severity.AtLeast(j.settings.FailOn) {
			return errFindings
		}
	}
	return nil
}
