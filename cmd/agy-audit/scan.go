package main

import (
	"io"
	"slices"

	"github.com/spf13/cobra"

	"agy-audit/cmd/agy-audit/internal/audit"
	"agy-audit/report"
	"agy-audit/scanner"
)

// scanFormats are a scan's own formats, the page of the cleanup report, and an editor's lines.
var scanFormats = append(slices.Clone(report.ScanFormats), "html", "line", "prompt")

func newScanCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "scan [PATH | FILE...]",
		Short: "Audit a repository and your agents' stores",
		Long: `Audit the repository that holds PATH, your global agent files and your saved
conversations. Given files, judge those, with what they do to others. A scan
changes nothing.`,
		Example: `  agy-audit scan
  agy-audit scan --here --newer-than 7d
  agy-audit scan --scope workspace --base origin/main
  agy-audit scan --scope workspace --output sarif=agy-audit.sarif
  agy-audit scan --format line AGENTS.md .agents/rules/style.md`,
		RunE: a.runScan,
	}
	flags := cmd.Flags()
	flags.String("base", "", "show what changed since the merge base with `REF`, and fail only on that")
	flags.String("enforce", "", "hold the repository to the policies that the config `FILE` names")
	flags.StringSlice("only", nil, "run only this `LIST` of policies or families")
	flags.String("stdin-path", "", "judge standard input as if it were saved at `PATH`")
	addScanFlags(cmd)
	addOutputFlags(cmd, scanFormats)
	addVerdictFlags(cmd)
	return cmd
}

func (a *app) runScan(cmd *cobra.Command, args []string) error {
	target, err := a.openScanTarget(cmd, args)
	if err != nil {
		return err
	}
	j, err := a.jobFor(cmd, target)
	if err != nil {
		return err
	}
	mode := privateFile
	if j.WorkspaceOnly() {
		mode = sharedFile // a later CI step may run as another user
	}
	if j.Settings.Base == "" {
		return j.printAudit(cmd.Context(), mode, withPage)
	}
	result, err := j.CompareWithBase(cmd.Context(), j.Settings.Base)
	if err != nil {
		return err
	}
	return j.print(result, mode, withPage)
}

// scanWithPage is a scan that can be written in any of scanFormats.
type scanWithPage struct {
	report.Scan
	result *audit.Result
}

func withPage(scan report.Scan, result *audit.Result) document { return scanWithPage{scan, result} }

func (s scanWithPage) Write(w io.Writer, format string, t report.Terminal) error {
	switch format {
	case "html":
		return report.Cleanup{Report: s.result.Assemble("")}.Write(w, format, t)
	case "prompt":
		return writePrompt(w, s.Scan)
	}
	return s.Scan.Write(w, format, t)
}

// writePrompt masks what only looks like a credential in the files whose lines the prompt quotes.
func writePrompt(w io.Writer, scan report.Scan) error {
	inventory, quoted := *scan.Inventory, map[string]bool{}
	for _, f := range scan.Outcome.Active {
		quoted[f.Path] = true
	}
	inventory.Files = slices.Clone(inventory.Files)
	for i, file := range inventory.Files {
		if quoted[file.Path] {
			inventory.Files[i].Text = scanner.Redact(file.Text)
		}
	}
	scan.Inventory = &inventory
	return scan.Write(w, "prompt", report.Terminal{})
}
