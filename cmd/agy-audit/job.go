package main

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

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
func (a *app) newJob(cmd *cobra.Command, path string, request config.Request) (*job, error) {
	request.Flags = givenFlags(cmd)
	// Reports print "~/", which the shells of Windows leave as it is.
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") && !isThere(path) {
		path = filepath.Join(home, path[1:])
	}
	target, err := a.engine.Open(path, request)
	if err != nil {
		return nil, err
	}
	return a.jobFor(cmd, target)
}

func (a *app) jobFor(cmd *cobra.Command, target *audit.Target) (*job, error) {
	outputs, err := chooseOutputs(cmd, target.Settings.Format)
	return &job{Target: target, app: a, outputs: outputs}, err
}

// onPath makes the RunE of a command whose one argument is an optional PATH.
func (a *app) onPath(request config.Request, run func(context.Context, *job) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		j, err := a.newJob(cmd, pathArgument(args), request)
		if err != nil {
			return err
		}
		return run(cmd.Context(), j)
	}
}

// printAudit audits, writes the result as the given document, and returns errFindings if one reaches --fail-on.
func (j *job) printAudit(ctx context.Context, mode fs.FileMode, as func(report.Scan, *audit.Result) document) error {
	result, err := j.Audit(ctx)
	if err != nil {
		return err
	}
	return j.print(result, mode, as)
}

func (j *job) print(result *audit.Result, mode fs.FileMode, as func(report.Scan, *audit.Result) document) error {
	scan := report.Scan{
		Version: programVersion(), Inventory: result.Inventory, Outcome: result.Outcome, Policies: result.Policies,
		ShowHidden: j.Settings.ShowHidden, Verbose: j.Settings.Verbose, Warn: j.app.warn, Comparison: result.Comparison,
	}
	if err := j.write(as(scan, result), mode); err != nil || !result.Fails() {
		return err
	}
	return errFindings
}
