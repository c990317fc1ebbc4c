// Package triage hides the findings that a baseline or a waiver accepts.
package triage

import (
	"fmt"
	"slices"

	"agy-audit/internal/text"
	"agy-audit/policies/finding"
)

// Triage decides which findings are active and which are hidden.
type Triage struct {
	// Policies are those that ran.
	Policies []finding.Policy
	Waivers  []Waiver
	Baseline Baseline
	// Enforced holds the IDs of the policies whose findings the repository cannot hide.
	// Its waivers do not count for them, nor does the baseline unless TrustsBaseline.
	Enforced       map[string]bool
	TrustsBaseline bool
	// Today is the date of the scan, as 2006-01-02.
	Today    string
	Coverage Coverage
}

// Coverage is what a scan looked at in full. Only there does it prove that a
// waiver or a baseline entry is no longer needed.
type Coverage struct {
	// Repo and Outside are true when all the repository, or all the rest, was scanned.
	Repo, Outside bool
	// Policies holds the IDs that ran with all their evidence.
	Policies map[string]bool
	// Skipped, if set, says whether a path was excluded or could not be read.
	Skipped func(path string) bool
}

func (c Coverage) judged(policy, path string) bool {
	return c.Repo && c.Policies[policy] && !c.skipped(path)
}

func (c Coverage) skipped(path string) bool { return c.Skipped != nil && c.Skipped(path) }

// Apply splits findings into active and hidden ones, and keeps their order.
func (t Triage) Apply(findings []finding.Finding) finding.Outcome {
	var outcome finding.Outcome
	accepted, secret := map[string]BaselineEntry{}, t.secretPolicies()
	for _, entry := range t.Baseline.Entries {
		accepted[entry.Fingerprint] = entry
	}
	marked := slices.Clone(findings)
	for i := range marked {
		f := &marked[i]
		t.waive(f)
		if entry, ok := accepted[f.Fingerprint]; ok && f.InRepo() && !secret[f.Policy] {
			delete(accepted, f.Fingerprint)
			if t.TrustsBaseline || !t.Enforced[f.Policy] {
				accept(f, entry)
			}
		}
	}
	t.waiveFollowers(marked)
	outcome.Active = slices.DeleteFunc(marked, func(f finding.Finding) bool {
		if f.HiddenBy != "" {
			outcome.Hidden = append(outcome.Hidden, f)
		}
		return f.HiddenBy != ""
	})
	for _, entry := range accepted {
		if t.Coverage.judged(entry.Policy, entry.Path) {
			outcome.StaleBaseline++
		}
	}
	for _, waiver := range t.Waivers {
		if notice := t.review(waiver, findings); notice != "" {
			outcome.Notices = append(outcome.Notices, notice)
		}
	}
	return outcome
}

func (t Triage) secretPolicies() map[string]bool {
	secret := map[string]bool{}
	for _, policy := range t.Policies {
		secret[policy.ID] = policy.Secret
	}
	return secret
}

func (t Triage) waive(f *finding.Finding) {
	for _, waiver := range t.Waivers {
		if f.HiddenBy == "" && t.hides(waiver, *f) {
			f.HiddenBy, f.HiddenReason = finding.ByWaiver, waiver.Reason
		}
	}
}

func (t Triage) hides(w Waiver, f finding.Finding) bool {
	return !w.expired(t.Today) && w.matches(f) && !t.overrules(w, f)
}

func (t Triage) overrules(w Waiver, f finding.Finding) bool {
	return w.Owner == OwnerRepository && t.Enforced[f.Policy]
}

// waiveFollowers lets the fingerprint that a report shows for several findings waive them all.
func (t Triage) waiveFollowers(findings []finding.Finding) {
	if len(t.Waivers) == 0 {
		return
	}
	waivers := map[int]Waiver{}
	shown := make([]finding.Finding, len(findings)) // What is hidden for another reason leads nothing.
	for i, f := range findings {
		at := slices.IndexFunc(t.Waivers, func(w Waiver) bool { return w.Fingerprint != "" && t.hides(w, f) })
		if at >= 0 {
			waivers[i] = t.Waivers[at]
		}
		if at >= 0 || f.HiddenBy == "" {
			shown[i] = f
		}
	}
	for i, leader := range finding.Leaders(shown) {
		w, ok := waivers[leader]
		w.Policy, w.Path, w.Fingerprint = "", "", ""
		if ok && findings[i].HiddenBy == "" && t.hides(w, findings[i]) {
			findings[i].HiddenBy, findings[i].HiddenReason = finding.ByWaiver, w.Reason
		}
	}
}

func accept(f *finding.Finding, entry BaselineEntry) {
	switch {
	case f.HiddenBy != "":
	case f.Measure > entry.Measure:
		f.Message += fmt.Sprintf(" It has grown since the baseline: its measure went from %s to %s.", text.Number(entry.Measure), text.Number(f.Measure))
	default:
		f.HiddenBy = finding.ByBaseline
	}
}

// review returns what the user should know about a waiver, if anything.
func (t Triage) review(w Waiver, findings []finding.Finding) string {
	first := slices.IndexFunc(findings, w.matches)
	switch {
	case w.Owner == OwnerRepository && w.namesOutside():
		return w.subject() + " is ignored: a repository cannot waive anything outside itself."
	case first < 0 && !t.provesUnused(w):
		return ""
	case w.expired(t.Today):
		return fmt.Sprintf("%s expired on %s.", w.subject(), w.Until)
	case first < 0:
		return w.subject() + " is unused: it matches no finding."
	case t.overrules(w, findings[first]):
		return w.subject() + " is ignored: the policy is enforced."
	case w.Fingerprint != "" && t.secretPolicies()[findings[first].Policy]:
		return w.subject() + " hides a secret by its place: a new value there would be hidden too."
	}
	return ""
}

// provesUnused says whether the scan looked everywhere that the waiver could apply.
func (t Triage) provesUnused(w Waiver) bool {
	c := t.Coverage
	if w.Policy != "" && !c.Policies[w.Policy] || w.mayMatchOutside() && !c.Outside || c.skipped(w.Path) {
		return false
	}
	// A user's waiver for a relative path may serve another repository.
	return w.namesOutside() || c.Repo && w.Owner != OwnerUser
}
