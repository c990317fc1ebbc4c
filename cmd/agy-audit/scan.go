package main

import (
	"github.com/spf13/cobra"
)

func newScanCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "scan [PATH]",
		Short: "Audit a repository and your agents' stores",
		Long: `Audit the repository that holds PATH, your global agent files and your saved
conversations. If PATH is a file, judge that file alone. A scan changes nothing.`,
		Example: `  agy-audit scan
  agy-audit scan --here --newer-than 7d
  agy-audit scan --scope workspace --output sarif=agy-audit.sarif
  agy-audit scan .agents/rules/style.md`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			j, err := a.newJob(cmd, pathArgument(args))
			if err != nil {
				return err
			}
			result, err := j.audit(cmd.Context())
			if err != nil {
				return err
			}
			mode := privateFile
			if j.workspaceOnly() {
				mode = sharedFile // a later CI step may run as another user
			}
			if err := j.write(j.withPage(result), mode); err != nil {
				return err
			}
			return j.verdict(result.Outcome)
		},
	}
	addScanFlags(cmd)
	addOutputFlags(cmd, scanFormats)
	addVerdictFlags(cmd)
	return cmd
}
