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
func (s Scan) Write(w io.Writer, format string, _ Terminal) error {
	switch format {
	case "json":
		return writeJSON(w, s.json())
	default:
		return fmt.Errorf("unknown format %q: use one of %s", format, strings.Join(ScanFormats, ", "))
	}
}
