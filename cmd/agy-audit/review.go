package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"agy-audit/cmd/agy-audit/internal/audit"
	"agy-audit/cmd/agy-audit/internal/config"
	"agy-audit/report"
)

func newReviewCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "review [FILE]",
		Short: "Judge a /learn proposal before you approve it",
		Long: `Judge the newest /learn proposal, or FILE, as if it were applied: which files
it changes, what it adds to the budget, and whether it would load, fit, repeat
a rule or leak a secret. It changes nothing, and reads no conversation's body.`,
		Example: `  agy-audit review
  agy-audit review --here
  agy-audit review draft.md --fail-on warning`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			j, err := a.newJob(cmd, ".", config.Request{})
			if err != nil {
				return err
			}
			j.Options.Review, j.Options.ReviewFile = true, cmp.Or(args...)
			return j.printAudit(cmd.Context(), privateFile, func(scan report.Scan, _ *audit.Result) document { return report.Review{Scan: scan} })
		},
	}
	addPlaceFlags(cmd)
	addPolicyFlag(cmd)
	cmd.Flags().Bool("here", false, "take the newest proposal of this repository")
	addOutputFlags(cmd, report.ScanFormats)
	addVerdictFlags(cmd)
	return cmd
}
