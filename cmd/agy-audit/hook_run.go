package main

import (
	"context"
	"io"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"agy-audit/cmd/agy-audit/internal/hook"
)

// newHookRunCommand is what an agent starts. It parses its own flags, since a usage error would block the agent.
func newHookRunCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run --agent ID --event EVENT",
		Short: "Answer one event on standard input, as an agent's hook",
		Long: `Answer one event, which the agent writes to standard input as JSON. It prints
nothing to let the event pass, and exits with 0 whatever happens.`,
		DisableFlagParsing: true,
	}
	flags := cmd.Flags()
	agent := flags.String("agent", "", "speak the protocol of the agent `ID`")
	event := flags.String("event", "", "take the input for this `EVENT`: write or prompt")
	flags.String("home", "", "read `DIR` in place of your home folder")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 1 && (args[0] == "--help" || args[0] == "-h") {
			return cmd.Help()
		}
		ctx, stop := signal.NotifyContext(cmd.Context(), syscall.SIGQUIT, syscall.SIGABRT)
		defer stop()
		ctx, cancel := context.WithTimeout(ctx, hook.Deadline)
		defer cancel()
		if flags.Parse(args) == nil && hook.For(*agent) != nil {
			run := hook.Run{Protocol: hook.For(*agent), Event: hook.Event(*event), Flags: givenFlags(cmd), Now: a.now}
			delete(run.Flags, "agent") // a file is judged for every agent that reads it, whichever writes it
			if answer := run.Answer(ctx, cmd.InOrStdin()); answer != nil {
				_, _ = unchecked(a.stdout).Write(answer)
			}
		}
		return nil
	}
	return cmd
}

// unchecked returns stdout without the check that turns a failed write into exit 2.
func unchecked(stdout io.Writer) io.Writer {
	if checked, ok := stdout.(*checkedWriter); ok {
		return checked.Writer
	}
	return stdout
}
