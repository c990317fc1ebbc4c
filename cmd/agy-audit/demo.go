package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"agy-audit/cmd/agy-audit/internal/config"
	"agy-audit/cmd/agy-audit/internal/demo"
	"agy-audit/internal/text"
	"agy-audit/report"
)

func newDemoCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "demo [DIR]",
		Short: "Build a small faulty project and scan it",
		Long: `Build a small faulty project and a home folder in DIR, or in a new temporary
folder, and scan them. Your own files are not read. The folder stays, so that
you can try the other commands on it.`,
		Example: `  agy-audit demo
  agy-audit demo ./playground --format sarif`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, err := demoFolder(args)
			if err != nil {
				return err
			}
			world, err := demo.Build(cmd.Context(), dir, a.now())
			if err != nil {
				return err
			}
			if err := cmd.Flags().Set("home", world.Home); err != nil {
				return err
			}
			j, err := a.newJob(cmd, world.Project, config.Request{})
			if err != nil {
				return err
			}
			if err := j.printAudit(cmd.Context(), privateFile, withPage); err != nil && !errors.Is(err, errFindings) {
				return err
			}
			advice := a.stderr
			if j.outputs[0].format == report.ScanFormats[0] {
				advice = a.stdout
			}
			printNextSteps(advice, world)
			return nil
		},
	}
	addOutputFlags(cmd, report.ScanFormats)
	// The demo sets this itself, so that the user's own home and config play no part.
	cmd.Flags().String("home", "", "")
	_ = cmd.Flags().MarkHidden("home")
	return cmd
}

func demoFolder(args []string) (string, error) {
	if len(args) == 0 {
		return os.MkdirTemp("", "agy-audit-demo-")
	}
	return filepath.Abs(args[0])
}

func printNextSteps(w io.Writer, world demo.World) {
	project := text.Safe(world.Project)
	if !regexp.MustCompile(`^[\w./:\\-]+$`).MatchString(project) {
		project = "'" + strings.ReplaceAll(project, "'", `'\''`) + "'"
	}
	fmt.Fprintf(w, `
That was a made-up project with a made-up key. Try more on it:

  cd %s
  agy-audit context --home ../home    what the agent loads, cuts and ignores
  agy-audit review --home ../home     judge the pending /learn proposal
  agy-audit report --home ../home     the weekly cleanup report

From findings to done. Each shows its plan, and acts when you add --write:

  agy-audit redact --all --home ../home    overwrite the key in conversations
  agy-audit fix --fit --home ../home       make the rules load, and fit
  agy-audit clean --home ../home           pack unused conversations away
  agy-audit undo --home ../home            take back the last clean or fix

Then run "agy-audit scan" in a project of your own. From a checkout,
"go install ./cmd/agy-audit" puts the command on your PATH.
`, project)
}
