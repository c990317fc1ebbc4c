package report

import (
	"slices"
	"strings"

	"agy-audit/policies/finding"
)

// A folded trail shows this many places, and as many again if they are findings.
const foldedStops = 6

// stop is a further place of an entry.
type stop struct {
	finding.Related
	isFinding bool
	// advice is what a finding here adds to the hints before it.
	advice string
}

// trail lists the further places of an entry in the order that its policy gave
// them, and counts those that were folded away. The other findings of a story
// are told at their places in it.
func (e entry) trail(verbose bool) (stops []stop, rest int) {
	stopAt := map[string]int{}
	for i, related := range e.Related {
		stops, stopAt[placeWords(related.Place)] = append(stops, stop{Related: related}), i
	}
	said := sentences(e.Hint)
	for _, other := range e.others {
		at, listed := stopAt[placeWords(other.Place)]
		if !listed {
			at, stops = len(stops), append(stops, stop{Related: finding.Related{Place: other.Place, Message: other.Message}})
		}
		// Any fingerprint of a story dismisses all of it, so that command is given once.
		advice := sentences(strings.ReplaceAll(other.Hint, " "+other.Fingerprint+" ", " "+e.Fingerprint+" "))
		advice = slices.DeleteFunc(advice, func(sentence string) bool { return slices.Contains(said, sentence) })
		said = append(said, advice...)
		stops[at].Message += " [" + string(other.Severity) + ": " + other.Policy + "]"
		stops[at].isFinding, stops[at].advice = true, strings.TrimSpace(stops[at].advice+" "+strings.Join(advice, " "))
	}
	shown, _ := fold(stops, foldedStops, verbose)
	shown = slices.Clone(shown)
	for _, later := range stops[len(shown):] {
		if later.isFinding && len(shown) < 2*foldedStops {
			shown = append(shown, later)
		}
	}
	return shown, len(stops) - len(shown)
}

// sentences splits words after each full stop that a space follows.
func sentences(words string) []string {
	var all []string
	for sentence := range strings.SplitAfterSeq(words, ". ") {
		if sentence = strings.TrimSpace(sentence); sentence != "" {
			all = append(all, sentence)
		}
	}
	return all
}
