package terminal

import (
	"slices"

	"agy-audit/report/internal/view"
)

// effects prints what a change does, if the scan compared.
func (s *Screen) effects(scan view.Scan) {
	if scan.Comparison == nil {
		return
	}
	s.Paragraph("", view.Strong, scan.EffectTitle())
	for _, effect := range slices.Concat(scan.Effects(), scan.Loosenings()) {
		s.Paragraph("  ", effect.Heading.Tone, effect.Heading.Text)
		for _, item := range effect.Items {
			s.Paragraph("    - ", view.Plain, item)
		}
	}
	s.Blank()
}
