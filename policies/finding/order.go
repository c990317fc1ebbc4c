package finding

import (
	"cmp"
	"slices"
	"strings"

	"agy-audit/internal/bulk"
)

// Severities lists the severities, worst first.
func Severities() []Severity { return []Severity{Error, Warning, Note} }

// AtLeast says whether s is as bad as level, or worse. Nothing reaches a level that is not a severity.
func (s Severity) AtLeast(level Severity) bool { return s.order() <= level.order() }

func (s Severity) order() int { return slices.Index(Severities(), s) }

func (p Place) stepOrder() int {
	if p.Step == nil {
		return -1
	}
	return *p.Step
}

// Sort puts the worst first: by severity, then secrets before the rest, then in the order of policies.
func Sort(findings []Finding, policies []Policy) {
	order := map[string]int{}
	for i, policy := range policies {
		order[policy.ID] = i
		if policy.Secret {
			order[policy.ID] -= len(policies)
		}
	}
	compare := func(a, b *Finding) int {
		switch {
		case a.Severity != b.Severity:
			return cmp.Compare(a.Severity.order(), b.Severity.order())
		case a.Policy != b.Policy && order[a.Policy] != order[b.Policy]:
			return cmp.Compare(order[a.Policy], order[b.Policy])
		case a.Rank != b.Rank:
			return cmp.Compare(a.Rank, b.Rank)
		}
		return cmp.Or(strings.Compare(a.Path, b.Path), cmp.Compare(a.stepOrder(), b.stepOrder()), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	}
	bulk.SortStable(findings, compare)
}
