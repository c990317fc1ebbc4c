// Package report renders facts and findings. It judges nothing and reads nothing.
package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"agy-audit/internal/cleanup"
	"agy-audit/policies/finding"
	"agy-audit/report/internal/contexts"
	"agy-audit/report/internal/terminal"
	"agy-audit/report/internal/weekly"
	"agy-audit/scanner/facts"
)

// Terminal describes where a table is shown. The zero value is 80 columns without colour.
type Terminal struct {
	Width int
	Color bool
	// Dir is the working folder, relative to the repository root, with "/". Paths
	// are shown from there so that they can be clicked. Empty means the root.
	Dir string
}

func (t Terminal) screen() *terminal.Screen { return terminal.New(t.Width, t.Color, t.Dir) }

func unknownFormat(format string, known []string) error {
	return fmt.Errorf("unknown format %q: use one of %s", format, strings.Join(known, ", "))
}

// CleanupFormats are the formats that Cleanup.Write knows.
var CleanupFormats = []string{"table", "markdown", "json", "html"}

// Cleanup is a cleanup report, ready to be written.
type Cleanup struct {
	Report *cleanup.Report
	// Verbose lists in full what the table would fold.
	Verbose bool
}

// Write renders the report in one of CleanupFormats.
func (c Cleanup) Write(w io.Writer, format string, t Terminal) error {
	switch format {
	case "table":
		return weekly.WriteTable(w, t.screen(), c.Report, c.Verbose)
	case "markdown":
		return weekly.WriteMarkdown(w, c.Report)
	case "json":
		return writeJSON(w, c.Report)
	case "html":
		return weekly.WriteHTML(w, c.Report)
	}
	return unknownFormat(format, CleanupFormats)
}

// ContextFormats are the formats that Contexts.Write knows.
var ContextFormats = []string{"table", "json"}

// Contexts is what the agents load in the scanned folder, ready to be written.
type Contexts struct {
	Inventory *facts.Inventory
	// File is the file whose rules were added, if any.
	File string
	// Verbose lists in full what the table would fold.
	Verbose bool
}

// Write renders the contexts in one of ContextFormats.
func (c Contexts) Write(w io.Writer, format string, t Terminal) error {
	started := slices.DeleteFunc(slices.Clone(c.Inventory.Contexts), func(context facts.Context) bool { return !context.Start })
	switch format {
	case "json":
		return writeJSON(w, contextsJSON{jsonVersion, c.File, orEmpty(c.Inventory.Agents), orEmpty(started), orEmpty(c.Inventory.Gaps), contexts.AutoRunsHere(c.Inventory)})
	case "table":
		return contexts.Table(c).Write(w, t.screen(), started)
	}
	return unknownFormat(format, ContextFormats)
}

// Catalog is a list of policies, grouped by family.
type Catalog []finding.Policy

// Write renders the list as a table or as json.
func (c Catalog) Write(w io.Writer, format string, t Terminal) error {
	if format == "json" {
		return writeJSON(w, catalogJSON{jsonVersion, c})
	}
	return t.screen().WriteCatalog(w, c)
}

// Manual is the page of one policy.
type Manual finding.Policy

// Write prints the page as it was written (markdown), or fitted to the terminal
// and followed by the policy's settings (text).
func (m Manual) Write(w io.Writer, format string, t Terminal) error {
	if format == "markdown" {
		return t.screen().WriteVerbatim(w, m.Doc)
	}
	return t.screen().WriteManual(w, finding.Policy(m))
}

// Facts is the input of the policies.
type Facts struct{ Inventory *facts.Inventory }

// Write renders the facts as JSON.
func (f Facts) Write(w io.Writer) error { return writeJSON(w, f.Inventory) }

// PaintDiff colours a unified diff of one file, which must be safe to print already.
func PaintDiff(diff string, t Terminal) string { return t.screen().PaintDiff(diff) }
