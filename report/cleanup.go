package report

import (
	"fmt"
	"io"
	"strings"

	"agy-audit/internal/cleanup"
)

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
		return writeCleanupTable(w, c, t)
	case "markdown":
		return writeCleanupMarkdown(w, c)
	case "json":
		return writeJSON(w, c.Report)
	case "html":
		return writePage(w, newCleanupView(c.Report))
	default:
		return fmt.Errorf("unknown format %q: use one of %s", format, strings.Join(CleanupFormats, ", "))
	}
}
