package view

import (
	"slices"
	"strings"

	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

// WithoutToldGaps leaves out the gaps that an active finding tells of. One whose finding is hidden or off stays, so it is never lost.
func (s Scan) WithoutToldGaps() Scan {
	if s.Inventory == nil || len(s.Inventory.Gaps) == 0 {
		return s
	}
	aboutGaps, told := map[string]bool{}, map[string][]finding.Finding{}
	for _, policy := range s.Policies {
		aboutGaps[policy.ID] = policy.About == "gap"
	}
	for _, f := range s.Outcome.Active {
		if aboutGaps[f.Policy] {
			told[f.Path] = append(told[f.Path], f)
		}
	}
	s.Inventory = new(*s.Inventory)
	s.Inventory.Gaps = slices.DeleteFunc(slices.Clone(s.Inventory.Gaps), func(gap facts.Gap) bool {
		return slices.ContainsFunc(told[gap.Path], func(f finding.Finding) bool {
			return strings.Contains(f.Message, gap.Detail) || f.Key != "" && strings.HasSuffix(gap.Detail, f.Key)
		})
	})
	return s
}
