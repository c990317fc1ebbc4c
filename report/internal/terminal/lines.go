package terminal

import (
	"fmt"
	"io"

	"agy-audit/internal/text"
	"agy-audit/report/internal/view"
)

// WriteLines writes each active finding as a compiler would, for an editor to read.
// What went unchecked is a warning, since nothing else may stand among the lines.
func (s *Screen) WriteLines(w io.Writer, scan view.Scan) error {
	for _, f := range scan.Outcome.Active {
		s.Line(text.Safe(fmt.Sprintf("%s:%d:%d: %s: %s [%s]",
			s.FromDir(f.Path), max(f.Line, 1), max(f.Column, 1), f.Severity, text.Flatten(f.Message), f.Policy)))
	}
	if scan.ReadNothing() || len(scan.Inventory.Gaps) > 0 {
		scan.Warn(scan.Verdict().Text)
	}
	for _, sentence := range scan.Silenced() {
		scan.Warn(sentence)
	}
	if c := scan.Comparison; c != nil && len(c.Loosened)+len(c.Silenced) > 0 {
		scan.Warn("this change loosens or alters the check itself: --format table says how")
	}
	return s.Flush(w)
}
