package main

import (
	"context"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"agy-audit/cmd/agy-audit/internal/audit"
	"agy-audit/cmd/agy-audit/internal/config"
	"agy-audit/report"
)

// scanFormats are a scan's own formats, and the page of the cleanup report.
var scanFormats = append(slices.Clone(report.ScanFormats), "html")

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
		RunE: a.onPath(config.Request{}, func(ctx context.Context, j *job) error {
			mode := privateFile
			if j.WorkspaceOnly() {
				mode = sharedFile // a later CI step may run as another user
			}
			return j.printAudit(ctx, mode, withPage)
		}),
	}
	addScanFlags(cmd)
	addOutputFlags(cmd, scanFormats)
	addVerdictFlags(cmd)
	return cmd
}

// scanWithPage is a scan that can be written in any of scanFormats.
type scanWithPage struct {
	report.Scan
	result *audit.Result
}

func withPage(scan report.Scan, result *audit.Result) document { return scanWithPage{scan, result} }

func (s scanWithPage) Write(w io.Writer, format string, t report.Terminal) error {
	if format == "html" {
		return report.Cleanup{Report: s.result.Assemble("")}.Write(w, format, t)
	}
	return s.Scan.Write(w, format, t)
}
