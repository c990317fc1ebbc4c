package report

import (
	"slices"

	"agy-audit/internal/text"
	"agy-audit/policies/finding"
)

// run is the findings of one policy at one severity.
type run struct {
	severity finding.Severity
	policy   string
	entries  []entry
}

// entry is a finding, with the other findings of its story.
type entry struct {
	finding.Finding
	others []finding.Finding
}

// groupRuns groups findings in the order of their first appearance. A story is
// told once, under its first finding.
func groupRuns(findings []finding.Finding) []run {
	type runKey struct {
		severity finding.Severity
		policy   string
	}
	type position struct{ run, entry int }
	var runs []run
	runAt, storyAt := map[runKey]int{}, map[string]position{}
	for _, f := range findings {
		if at, told := storyAt[f.Story]; told {
			first := &runs[at.run].entries[at.entry]
			first.others = append(first.others, f)
			continue
		}
		key := runKey{f.Severity, f.Policy}
		at, ok := runAt[key]
		if !ok {
			at, runAt[key] = len(runs), len(runs)
			runs = append(runs, run{severity: f.Severity, policy: f.Policy})
		}
		if f.Story != "" {
			storyAt[f.Story] = position{at, len(runs[at].entries)}
		}
		runs[at].entries = append(runs[at].entries, entry{Finding: f})
	}
	return runs
}

func (r run) label() string {
	if len(r.entries) == 1 {
		return text.Safe(r.policy)
	}
	return text.Safe(r.policy) + " (" + text.Number(len(r.entries)) + ")"
}

// readsLike reports whether two entries differ in their place alone.
func (e entry) readsLike(other entry) bool {
	return e.Message == other.Message && e.Hint == other.Hint && hiddenWords(e.Finding) == hiddenWords(other.Finding) &&
		len(e.Related)+len(e.others)+len(other.Related)+len(other.others) == 0
}

// sharedHint is the hint of a run whose entries all have the same one.
func (r run) sharedHint() string {
	hint := r.entries[0].Hint
	if slices.ContainsFunc(r.entries, func(e entry) bool { return e.Hint != hint }) {
		return ""
	}
	return hint
}
