package view

import (
	"slices"
	"strconv"
	"strings"

	"agy-audit/internal/text"
	"agy-audit/policies/finding"
)

// Run is the findings of one policy at one severity.
type Run struct {
	Severity finding.Severity
	Policy   string
	Entries  []Entry
}

// Entry is a finding, with the other findings of its story.
type Entry struct {
	finding.Finding
	Others []finding.Finding
}

// GroupRuns groups findings in the order of their first appearance. A story is
// told once, under its first finding.
func GroupRuns(findings []finding.Finding) []Run {
	type runKey struct {
		severity finding.Severity
		policy   string
	}
	type position struct{ run, entry int }
	var runs []Run
	runAt, storyAt := map[runKey]int{}, map[string]position{}
	for _, f := range findings {
		if at, told := storyAt[f.Story]; told {
			first := &runs[at.run].Entries[at.entry]
			first.Others = append(first.Others, f)
			continue
		}
		key := runKey{f.Severity, f.Policy}
		at, ok := runAt[key]
		if !ok {
			at, runAt[key] = len(runs), len(runs)
			runs = append(runs, Run{Severity: f.Severity, Policy: f.Policy})
		}
		if f.Story != "" {
			storyAt[f.Story] = position{at, len(runs[at].Entries)}
		}
		runs[at].Entries = append(runs[at].Entries, Entry{Finding: f})
	}
	return runs
}

// Label is the policy, with the number of entries if there are several.
func (r Run) Label() string {
	if len(r.Entries) == 1 {
		return text.Safe(r.Policy)
	}
	return text.Safe(r.Policy) + " (" + text.Number(len(r.Entries)) + ")"
}

// ReadsLike reports whether two entries differ in their place alone.
func (e Entry) ReadsLike(other Entry) bool {
	return e.Message == other.Message && e.Hint == other.Hint && HiddenWords(e.Finding) == HiddenWords(other.Finding) &&
		len(e.Related)+len(e.Others)+len(other.Related)+len(other.Others) == 0
}

// SharedHint is the hint of a run whose entries all have the same one.
func (r Run) SharedHint() string {
	hint := r.Entries[0].Hint
	if slices.ContainsFunc(r.Entries, func(e Entry) bool { return e.Hint != hint }) {
		return ""
	}
	return hint
}

// A folded trail shows this many places, and as many again if they are findings.
const foldedStops = 6

// Stop is a further place of an entry.
type Stop struct {
	finding.Related
	isFinding bool
	// Advice is what a finding here adds to the hints before it.
	Advice string
}

// Trail lists the further places of an entry in the order that its policy gave
// them, and counts those that were folded away. The other findings of a story
// are told at their places in it.
func (e Entry) Trail(verbose bool) (stops []Stop, rest int) {
	stopAt := map[string]int{}
	for i, related := range e.Related {
		stops, stopAt[PlaceWords(related.Place)] = append(stops, Stop{Related: related}), i
	}
	said := Sentences(e.Hint)
	for _, other := range e.Others {
		at, listed := stopAt[PlaceWords(other.Place)]
		if !listed {
			at, stops = len(stops), append(stops, Stop{Related: finding.Related{Place: other.Place, Message: other.Message}})
		}
		// Any fingerprint of a story dismisses all of it, so that command is given once.
		advice := Sentences(strings.ReplaceAll(other.Hint, " "+other.Fingerprint+" ", " "+e.Fingerprint+" "))
		advice = slices.DeleteFunc(advice, func(sentence string) bool { return slices.Contains(said, sentence) })
		said = append(said, advice...)
		stops[at].Message += " [" + string(other.Severity) + ": " + other.Policy + "]"
		stops[at].isFinding, stops[at].Advice = true, strings.TrimSpace(stops[at].Advice+" "+strings.Join(advice, " "))
	}
	shown, _ := Fold(stops, foldedStops, verbose)
	shown = slices.Clone(shown)
	for _, later := range stops[len(shown):] {
		if later.isFinding && len(shown) < 2*foldedStops {
			shown = append(shown, later)
		}
	}
	return shown, len(stops) - len(shown)
}

// Sentences splits words after each full stop that a space follows.
func Sentences(words string) []string {
	var all []string
	for sentence := range strings.SplitAfterSeq(words, ". ") {
		if sentence = strings.TrimSpace(sentence); sentence != "" {
			all = append(all, sentence)
		}
	}
	return all
}

// PathLine is "path:line", or the path alone for a whole file.
func PathLine(place finding.Place) string {
	if place.Line > 0 {
		return place.Path + ":" + strconv.Itoa(place.Line)
	}
	return place.Path
}

// StepWords is "step 12" for a place in a conversation, and else empty.
func StepWords(place finding.Place) string {
	if place.Step == nil {
		return ""
	}
	return "step " + strconv.Itoa(*place.Step)
}

// PlaceWords is the path with its line or step.
func PlaceWords(place finding.Place) string {
	return strings.TrimSpace(PathLine(place) + " " + StepWords(place))
}

// HiddenWords says why a finding is not active.
func HiddenWords(f finding.Finding) string {
	if f.HiddenReason == "" {
		return "hidden by " + f.HiddenBy
	}
	return "hidden by " + f.HiddenBy + ": " + f.HiddenReason
}
