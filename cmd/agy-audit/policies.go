package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"agy-audit/cmd/agy-audit/internal/config"
	"agy-audit/internal/text"
	"agy-audit/policies"
	"agy-audit/policies/finding"
	"agy-audit/report"
)

func newPoliciesCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "policies",
		Short: "List the policies, with their severity here",
		Example: `  agy-audit policies
  agy-audit policies --policy .agy-audit/policies --format json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			j, listed, err := a.listPolicies(cmd)
			if err != nil {
				return err
			}
			return j.write(report.Catalog(listed), sharedFile)
		},
	}
	addConfigFlags(cmd)
	addPolicyFlag(cmd)
	addOutputFlags(cmd, []string{"table", "json"})
	cmd.AddCommand(newPoliciesTestCommand(a))
	return cmd
}

// listPolicies returns the built-in and custom policies, as the working folder's settings tune them.
func (a *app) listPolicies(cmd *cobra.Command) (*job, []finding.Policy, error) {
	j, err := a.newJob(cmd, ".", config.Request{})
	if err != nil {
		return nil, nil, err
	}
	listed, err := j.Policies(cmd.Context())
	return j, listed, err
}

func newPoliciesTestCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "test DIR",
		Short: "Run the Rego tests of your own policies",
		Long: `Run the rules named test_* in DIR, with each policy's default parameters. Exit 1
if a test fails, and 2 if a policy is broken or there is no test.`,
		Example:           "  agy-audit policies test .agy-audit/policies",
		Args:              cobra.ExactArgs(1),
		RunE:              func(cmd *cobra.Command, args []string) error { return a.testPolicies(cmd.Context(), args[0]) },
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
	}
}

func (a *app) testPolicies(ctx context.Context, dir string) error {
	results, err := policies.Test(ctx, policies.Folder{Name: filepath.ToSlash(dir), FS: os.DirFS(dir)})
	if err != nil {
		return err
	}
	if len(results) == 0 {
		return fmt.Errorf("%s holds no test: write a rule named test_* in a file named *_test.rego", dir)
	}
	failed, skipped := 0, 0
	for _, result := range results {
		switch {
		case result.Skipped:
			skipped++
		case result.Err != nil:
			failed++
			failure := fmt.Sprintf("FAIL %s:%d %s\n%v\n%s", result.File, result.Line, result.Name, result.Err, result.Output)
			fmt.Fprint(a.stdout, safeLines(strings.TrimSpace(failure), "     "))
		}
	}
	a.say("%s: %d passed, %d failed, %d skipped.", text.Count(len(results), "test"), len(results)-failed-skipped, failed, skipped)
	if failed > 0 {
		return errFindings
	}
	return nil
}
