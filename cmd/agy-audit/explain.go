package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"agy-audit/internal/nearest"
	"agy-audit/internal/text"
	"agy-audit/report"
)

func newExplainCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "explain ID",
		Short:   "Print a policy's manual page",
		Example: "  agy-audit explain stale-path",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New(`name one policy: "agy-audit policies" lists them`)
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			j, listed, err := a.listPolicies(cmd)
			if err != nil {
				return err
			}
			ids := make([]string, len(listed))
			for i, policy := range listed {
				ids[i] = policy.ID
			}
			if err := nearest.Check("policy", args[0], ids); err != nil {
				return err
			}
			return j.write(report.Manual(listed[slices.Index(ids, args[0])]), sharedFile)
		},
		ValidArgsFunction: a.completePolicy,
	}
	addConfigFlags(cmd)
	addPolicyFlag(cmd)
	addOutputFlags(cmd, []string{"text", "markdown"})
	return cmd
}

func (a *app) completePolicy(cmd *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var completions []cobra.Completion
	if len(args) == 0 {
		_, listed, _ := a.listPolicies(cmd) // a broken config only costs the completions
		for _, policy := range listed {
			completions = append(completions, cobra.CompletionWithDesc(policy.ID, text.Safe(policy.Title)))
		}
	}
	return completions, cobra.ShellCompDirectiveNoFileComp
}
