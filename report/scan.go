// Package report renders facts and findings. It judges nothing and reads nothing.
package report

import (
	"fmt"
	"io"
	"strings"

	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

// ScanFormats are the formats that Scan.Write knows.
var ScanFormats = []string{"table", "json", "sarif", "github", "markdown"}

// Scan is the result of one scan, ready to be written.
type Scan struct {
	// Version is the program's version.
	Version   string
	Inventory *facts.Inventory
	Outcome   finding.Outcome
	// Policies are those that ran, whether or not they found anything.
	Policies []finding.Policy
	// ShowHidden also lists what a baseline, a waiver or a dismissal hides.
	ShowHidden bool
	// Verbose lists in full what the table would fold.
	Verbose bool
	// Warn, if set, is told when a format's size limit leaves findings out.
	Warn func(message string)
}

// Terminal describes where a table is shown. The zero value is 80 columns without colour.
type Terminal struct {
	Width int
	Color bool
	// Dir is the working folder, relative to the repository root, with "/". Paths
	// are shown from there so that they can be clicked. Empty means the root.
	Dir string
}

// Write renders the scan in one of ScanFormats.
func (s Scan) Write(w io.Writer, format string, t Terminal) error {
	switch format {
	case "table":
		return s.writeTable(w, t)
	case "json":
		return writeJSON(w, s.json())
	case "sarif":
		return s.writeSARIF(w)
	case "github":
		return s.writeAnnotations(w)
	case "markdown":
		return s.writeMarkdown(w)
	default:
		return fmt.Errorf("unknown format %q: use one of %s", format, strings.Join(ScanFormats, ", "))
	}
}

func (s Scan) warn(message string) {
	if s.Warn != nil {
		s.Warn(message)
	}
}

func (s Scan) writeTable(w io.Writer, t Terminal) error {
	screen := newScreen(t)
	if s.ShowHidden && len(s.Outcome.Hidden) > 0 {
		screen.paragraph("", bold, "Hidden findings, which fail nothing")
		screen.findings(s.Outcome.Hidden, true) // they were asked for, so none is folded
		screen.blank()
		if len(s.Outcome.Active) > 0 {
			screen.paragraph("", bold, "Active findings")
		}
	}
	screen.findings(s.Outcome.Active, s.Verbose)
	screen.blank()
	screen.coverage(s.Inventory, s.Verbose)
	for _, notice := range s.Outcome.Notices {
		screen.paragraph(screen.paint(yellow, "Notice: "), plain, notice)
	}
	screen.blank()
	for _, remark := range s.remarks() {
		screen.paragraph("", plain, remark)
	}
	verdict, st := s.verdict()
	screen.paragraph("", st, verdict)
	return screen.flush(w)
}
