package secrets

import "bytes"

// FindCopies returns the places where known values stand as words of their own.
func FindCopies(text []byte, known map[string]Match) (copies []Match) {
	for value, m := range known {
		for at := 0; ; at = m.End {
			i := bytes.Index(text[at:], []byte(value))
			if i < 0 {
				break
			}
			m = Match{Start: at + i, End: at + i + len(value), Value: value, rule: m.rule, base: m.base, weak: m.weak}
			if !splitsWord(text, m.Start) && !splitsWord(text, m.End) && !hasAllowMarker(text, m) {
				copies = append(copies, m)
			}
		}
	}
	return dropOverlaps(copies)
}

func hasAllowMarker(text []byte, m Match) bool {
	return bytes.Contains(lineAround(text, span{m.Start, m.End}, longestLine).in(text), []byte("gitleaks:allow"))
}
