package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"agy-audit/cmd/agy-audit/internal/config"
	"agy-audit/policies"
	"agy-audit/report"
)

func newFactsCommand(a *app) *cobra.Command {
	var schema bool
	cmd := &cobra.Command{
		Use:   "facts [PATH]",
		Short: "Print the facts that policies get as input",
		Long: `Print the Rego input for PATH as JSON. It holds the text of memory files, with
secrets masked, and no conversation's body. Policies that are kept in the
repository get what --scope workspace prints.`,
		Example: `  agy-audit facts --scope workspace
  agy-audit facts --schema`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if schema {
				text, err := policies.InputSchema()
				if err == nil {
					_, err = fmt.Fprintf(a.stdout, "%s\n", text)
				}
				return err
			}
			j, err := a.newJob(cmd, pathArgument(args), config.Request{})
			if err != nil {
				return err
			}
			inventory, err := j.Scan(cmd.Context())
			if err != nil {
				return err
			}
			return report.Facts{Inventory: inventory}.Write(a.stdout)
		},
	}
	addPlaceFlags(cmd)
	addHistoryFlags(cmd)
	cmd.Flags().BoolVar(&schema, "schema", false, "print the JSON Schema of the facts instead")
	return cmd
}
