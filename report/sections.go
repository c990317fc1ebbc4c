package report

import (
	"io"

	"agy-audit/report/internal/contexts"
	"agy-audit/scanner/facts"
)

// Sections is what each part of one file costs, ready to be written.
type Sections struct {
	Inventory *facts.Inventory
	File      facts.File
	Outline   facts.Outline
}

// Write renders the sections in one of ContextFormats.
func (s Sections) Write(w io.Writer, format string, t Terminal) error {
	costs := contexts.CostsOf(s.Inventory, s.File, s.Outline)
	switch format {
	case "json":
		return writeJSON(w, struct {
			Version int `json:"version"`
			contexts.Costs
		}{jsonVersion, costs})
	case "table":
		return costs.Write(w, t.screen())
	}
	return unknownFormat(format, ContextFormats)
}
