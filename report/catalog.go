package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"agy-audit/internal/text"
	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

// Catalog is a list of policies, grouped by family.
type Catalog []finding.Policy

// Write renders the list as a table or as json.
func (c Catalog) Write(w io.Writer, format string, t Terminal) error {
	if format == "json" {
		return writeJSON(w, struct {
			Version  int              `json:"version"`
			Policies []finding.Policy `json:"policies"`
		}{1, c})
	}
	var rows [][]cell
	for i, policy := range c {
		if i == 0 || policy.Family != c[i-1].Family {
			rows = append(rows, []cell{}, []cell{{policy.Family, bold}})
		}
		rows = append(rows, []cell{{"  " + policy.ID, plain}, {string(policy.Severity), severityStyle(policy.Severity)}, {policy.Title, plain}})
	}
	s := newScreen(t)
	s.table([]column{{}, {}, {overflow: wrapCell}}, rows[min(1, len(rows)):])
	s.blank()
	s.paragraph("", dim, text.Count(len(c), "policy")+`. To read about one, run "agy-audit explain ID".`)
	return s.flush(w)
}

// Manual is the page of one policy.
type Manual finding.Policy

// Write prints the page as it was written (markdown), or fitted to the terminal
// and followed by the policy's settings (text).
func (m Manual) Write(w io.Writer, format string, t Terminal) error {
	s := newScreen(t)
	if format == "markdown" {
		for line := range strings.Lines(m.Doc) {
			s.line(verbatim(line))
		}
		return s.flush(w)
	}
	s.markdown(m.Doc)
	s.blank()
	rows := [][]cell{{{"Severity", dim}, {string(m.Severity), severityStyle(m.Severity)}}}
	if m.Precision != "" {
		rows = append(rows, []cell{{"Precision", dim}, {m.Precision, plain}})
	}
	for _, name := range slices.Sorted(maps.Keys(m.Params)) {
		rows = append(rows, []cell{{"Parameter", dim}, {fmt.Sprintf("%s: %s", name, paramText(m.Params[name])), plain}})
	}
	s.table([]column{{}, {overflow: wrapCell}}, rows)
	return s.flush(w)
}

// paramText writes a parameter as it could be typed in a config.
func paramText(value any) string {
	data, err := encodeJSON(value)
	if err != nil {
		return fmt.Sprint(value)
	}
	return strings.NewReplacer("[ ", "[", " ]", "]").Replace(text.Flatten(string(data)))
}

// Facts is the input of the policies.
type Facts struct{ Inventory *facts.Inventory }

// Write renders the facts as JSON.
func (f Facts) Write(w io.Writer) error { return writeJSON(w, f.Inventory) }
