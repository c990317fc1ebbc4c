package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"agy-audit/report"
	"agy-audit/scanner/facts"
)

func newContextCommand(a *app) *cobra.Command {
	var forFile string
	cmd := &cobra.Command{
		Use:   "context [PATH]",
		Short: "Show what an agent loads, cuts and ignores",
		Long: `Show what an agent loads when it starts in PATH: each file with its trigger, size
and fate, and how much of the budget is used. With several agents in use, a grid
at the end compares them. No agent is run.`,
		Example: `  agy-audit context
  agy-audit context services/api
  agy-audit context --agent claude
  agy-audit context --file src/db/schema.sql`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			j, err := a.newJob(cmd, pathArgument(args))
			if err != nil {
				return err
			}
			if err := checkContextPlace(j); err != nil {
				return err
			}
			j.options.LoadingOnly = true
			if forFile != "" {
				if j.options.ForFile, err = fileInProject(j.root, forFile); err != nil {
					return err
				}
			}
			inventory, err := j.scan(cmd.Context())
			if err != nil {
				return err
			}
			return j.write(report.Contexts{Inventory: inventory, File: j.options.ForFile, Verbose: j.settings.Verbose}, privateFile)
		},
	}
	addPlaceFlags(cmd)
	addOutputFlags(cmd, report.ContextFormats)
	cmd.Flags().StringSlice("scope", nil, "read only this `LIST` of: workspace, global")
	completeList(cmd, "scope", []string{string(facts.ScopeWorkspace), string(facts.ScopeGlobal)})
	cmd.Flags().StringVar(&forFile, "file", "", "add the rules that working on `PATH` brings in")
	cmd.Flags().Bool("verbose", false, "list every file that the table folds")
	return cmd
}

func checkContextPlace(j *job) error {
	if info, err := os.Stat(j.options.Path); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a file: PATH is the folder that the agent starts in, and --file names a file to work on", j.options.Path)
	}
	if !j.covers(facts.ScopeWorkspace) && !j.covers(facts.ScopeGlobal) {
		return errors.New("a new session loads no history: use the scope workspace or global")
	}
	return nil
}

// fileInProject names a file from the project's root. The file need not exist yet. A relative
// path starts at the working folder, or at the root when the working folder is elsewhere.
func fileInProject(root, file string) (string, error) {
	abs, err := filepath.Abs(file)
	if err != nil {
		return "", err
	}
	for _, path := range []string{withoutLinks(abs), filepath.Join(root, file)} {
		if name, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(name) {
			return filepath.ToSlash(name), nil
		}
		if filepath.IsAbs(file) {
			break
		}
	}
	return "", fmt.Errorf("--file %s: it is not in the project at %s", file, root)
}

// withoutLinks resolves the links in the part of an absolute path that exists.
func withoutLinks(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil || path == filepath.Dir(path) {
		return cmp.Or(target, path)
	}
	return filepath.Join(withoutLinks(filepath.Dir(path)), filepath.Base(path))
}
