package main

import "github.com/spf13/cobra"

func newRootCommand(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "agy-audit",
		Short: "Audit what coding agents remember",
		Long: `Audit what coding agents remember: rules that never load, are cut or have gone
stale, project tips that follow you everywhere, and keys in saved conversations.

Exit codes: 0 passed, 1 findings at or above --fail-on, 2 the run itself failed.`,
		Example: `  agy-audit demo                 see it work on a small faulty project
  agy-audit scan                 audit this repository and your agents' stores
  agy-audit context              show what the agent loads here
  agy-audit explain stale-path   read about one policy`,
		Version:       programVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	fitHelp(root)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetVersionTemplate("agy-audit {{.Version}}\n")
	root.SetFlagErrorFunc(usageError)
	addGroup(root, "Audit:", newScanCommand(a), newContextCommand(a), newReviewCommand(a), newReportCommand(a), newDemoCommand(a))
	addGroup(root, "Act on findings:", newRedactCommand(a), newCleanCommand(a), newFixCommand(a), newMoveCommand(a), newUndoCommand(a), newBaselineCommand(a), newDismissCommand(a), newScheduleCommand(a), newHookCommand(a))
	addGroup(root, "Policies:", newPoliciesCommand(a), newExplainCommand(a), newFactsCommand(a))
	root.InitDefaultCompletionCmd()
	root.InitDefaultHelpCmd()
	checkArguments(root)
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
		root.AddCommand(cmd)
	}
}
