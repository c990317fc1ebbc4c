package main

import (
	"github.com/spf13/cobra"

	"agy-audit/cmd/agy-audit/internal/audit"
	"agy-audit/cmd/agy-audit/internal/config"
	"agy-audit/report"
)

// job is one command's target, and where its results go.
type job struct {
	*audit.Target
	app *app
	// outputs are stdout and then each --output.
	outputs []output
}

// newJob resolves the command's flags, the environment and the config files for path.
func (a *app) newJob(cmd *cobra.Command, path string) (*job, error) {
	return a.newJobFor(cmd, path, config.Request{})
}

func (a *app) newJobFor(cmd *cobra.Command, path string, request config.Request) (*job, error) {
	request.Flags = givenFlags(cmd)
	target, err := a.engine.Open(path, request)
	if err != nil {
		return nil, err
	}
	outputs, err := chooseOutputs(cmd, target.Settings.Format)
	return &job{Target: target, app: a, outputs: outputs}, err
}

// printable readies an audit for the formats of a scan.
func (j *job) printable(result *audit.Result) report.Scan {
	return report.Scan{
		Version: programVersion(), Inventory: result.Inventory, Outcome: result.Outcome, Policies: result.Policies,
		ShowHidden: j.Settings.ShowHidden, Verbose: j.Settings.Verbose, Warn: j.app.warn,
	}
}

// verdict returns errFindings if an active finding reaches --fail-on.
func verdict(result *audit.Result) error {
	if result.Fails() {
		return errFindings
	}
	return nil
}
