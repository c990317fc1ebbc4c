package secrets

import (
	"cmp"
	"slices"
)

// dropOverlaps sorts matches, and keeps the best of those that claim the same bytes.
func dropOverlaps(matches []Match) []Match {
	slices.SortFunc(matches, func(a, b Match) int { return cmp.Or(cmp.Compare(a.Start, b.Start), compareClaims(a, b)) })
	kept := matches[:0]
	for _, m := range matches {
		if len(kept) == 0 {
			kept = append(kept, m)
			continue
		}
		last := &kept[len(kept)-1]
		// One encoded string can hold several secrets.
		siblings := m.Encoding != "" && last.Encoding != "" && m.Value != last.Value
		if m.Start >= last.End || siblings {
			kept = append(kept, m)
		} else if compareClaims(m, *last) < 0 {
			*last = m
		}
	}
	return kept
}

// compareClaims puts first the match that says most about some bytes.
func compareClaims(a, b Match) int {
	if a.rule.read != nil && b.rule.read != nil && a.Encoding == b.Encoding {
		// A reader stops at an escape, and a password may hold what only looks like one.
		return cmp.Or(cmp.Compare(a.rule.vagueness(), b.rule.vagueness()), cmp.Compare(b.End-b.Start, a.End-a.Start),
			cmp.Compare(b.indirection(), a.indirection()), cmp.Compare(a.rule.index, b.rule.index))
	}
	return cmp.Or(
		cmp.Compare(a.rule.vagueness(), b.rule.vagueness()),
		cmp.Compare(a.indirection(), b.indirection()),
		cmp.Compare(len(b.Value), len(a.Value)),
		cmp.Compare(a.rule.index, b.rule.index),
		cmp.Compare(a.Value, b.Value),
	)
}

// indirection ranks a match in unescaped text first, since one in the raw text may have taken
// in an escape, and one in encoded text last, since a token such as a JWT is itself encoded.
func (m Match) indirection() int {
	switch {
	case m.Encoding != "":
		return 2
	case m.unescaped:
		return 0
	}
	return 1
}
