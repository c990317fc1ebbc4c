// Package gaps keeps a report from telling one fault both as a finding and as a gap.
package gaps

import (
	"slices"
	"strings"

	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

// Untold returns the gaps that no active finding tells of. One whose finding is hidden or off stays, so it is never lost.
func Untold(all []facts.Gap, active []finding.Finding, policies []finding.Policy) []facts.Gap {
	aboutGaps, told := map[string]bool{}, map[string][]finding.Finding{}
	for _, policy := range policies {
		aboutGaps[policy.ID] = policy.About == "gap"
	}
	for _, f := range active {
		if aboutGaps[f.Policy] {
			told[f.Path] = append(told[f.Path], f)
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(gap facts.Gap) bool {
		return slices.ContainsFunc(told[gap.Path], func(f finding.Finding) bool {
			return strings.Contains(f.Message, gap.Detail) || f.Key != "" && strings.HasSuffix(gap.Detail, f.Key)
		})
	})
}
