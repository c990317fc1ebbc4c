package report

import (
	"cmp"
	"maps"
	"slices"

	"agy-audit/internal/text"
	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

// foldedGaps is how many gaps of one reason are named.
const foldedGaps = 2

// gapGroup is the gaps that share a reason.
type gapGroup struct {
	reason string
	gaps   []facts.Gap
}

// groupGaps folds gaps by reason, the commonest first.
func groupGaps(gaps []facts.Gap) []gapGroup {
	byReason := map[string][]facts.Gap{}
	for _, gap := range gaps {
		byReason[gap.Reason] = append(byReason[gap.Reason], gap)
	}
	var groups []gapGroup
	for _, reason := range slices.Sorted(maps.Keys(byReason)) {
		groups = append(groups, gapGroup{reason, byReason[reason]})
	}
	slices.SortStableFunc(groups, func(a, b gapGroup) int { return cmp.Compare(len(b.gaps), len(a.gaps)) })
	return groups
}

func (g gapGroup) heading() string {
	return text.Count(len(g.gaps), "file") + " (" + g.reason + ")"
}

// fold keeps the first limit items and counts the rest. It never folds just
// one away, as saying so would take the same room.
func fold[T any](items []T, limit int, verbose bool) (shown []T, rest int) {
	if verbose || len(items) <= limit+1 {
		return items, 0
	}
	return items[:limit], len(items) - limit
}

// coverage prints what a scan could not read, and the evidence that it lacked.
func (s *screen) coverage(inventory *facts.Inventory, verbose bool) {
	const indent = "  "
	for _, group := range groupGaps(inventory.Gaps) {
		s.paragraph(s.paint(yellow, "Not read: "), plain, group.heading())
		gaps, rest := fold(group.gaps, foldedGaps, verbose)
		for i, gap := range gaps {
			s.line(slideLeft(indent+s.paint(cyan, s.location(finding.Place{Path: gap.Path})), s.Width))
			if i == len(gaps)-1 || gap.Detail != gaps[i+1].Detail {
				s.paragraph(indent+indent, dim, gap.Detail)
			}
		}
		if rest > 0 {
			s.paragraph(indent, dim, "and "+text.Number(rest)+" more, which --verbose lists")
		}
	}
	for _, missing := range inventory.MissingEvidence {
		s.paragraph(s.paint(yellow, "Missing evidence: "), plain, missing.Message)
	}
}

// caveats are the gaps, the missing evidence and the notices as plain sentences.
func (s Scan) caveats() []string {
	var caveats []string
	for _, group := range groupGaps(s.Inventory.Gaps) {
		gaps, rest := fold(group.gaps, foldedGaps, s.Verbose)
		var paths []string
		for _, gap := range gaps {
			paths = append(paths, gap.Path)
		}
		if rest > 0 {
			paths = append(paths, text.Number(rest)+" more")
		}
		caveats = append(caveats, "Not read: "+group.heading()+": "+text.List(paths)+".")
	}
	for _, missing := range s.Inventory.MissingEvidence {
		caveats = append(caveats, "Missing evidence: "+missing.Message)
	}
	for _, notice := range s.Outcome.Notices {
		caveats = append(caveats, "Notice: "+notice)
	}
	return caveats
}
