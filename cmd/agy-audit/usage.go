package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"agy-audit/internal/nearest"
)

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w: see %q", err, cmd.CommandPath()+" --help")
}

// checkArguments makes a wrong argument to any command below parent an error that says
// what is right. Cobra would print the help of "help" and "completion", and exit with 0.
func checkArguments(parent *cobra.Command) {
	for _, cmd := range parent.Commands() {
		switch check := cmd.Args; {
		case cmd.Name() == "help":
			cmd.Args = func(_ *cobra.Command, args []string) error { return checkSubcommand(parent, args) }
		case cmd.HasSubCommands():
			cmd.Args = checkSubcommand
			if !cmd.Runnable() {
				cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
			}
		case check != nil:
			cmd.Args = func(cmd *cobra.Command, args []string) error {
				if err := check(cmd, args); err != nil {
					return fmt.Errorf("%w\nusage: %s", err, cmd.UseLine())
				}
				return nil
			}
		}
		checkArguments(cmd)
	}
}

// checkSubcommand takes no argument, or the name of a command below cmd.
func checkSubcommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	var names []string
	for _, sub := range cmd.Commands() {
		names = append(names, sub.Name())
	}
	return nearest.Check("command", args[0], names)
}
