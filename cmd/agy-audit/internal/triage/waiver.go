package triage

import (
	"cmp"
	"strings"

	"agy-audit/internal/glob"
	"agy-audit/internal/lazy"
	"agy-audit/policies/finding"
)

// Owner says whose waiver it is, which decides what it may hide.
type Owner int

// The owners of a waiver.
const (
	// OwnerRepository hides findings in the repository only.
	OwnerRepository Owner = iota
	// OwnerUser hides any finding, in every repository that the user scans.
	OwnerUser
	// OwnerRun hides any finding, from a config that was named for this run.
	OwnerRun
)

// Waiver accepts some findings on purpose. Policy, Path and Fingerprint each
// narrow it when they are set.
type Waiver struct {
	Policy string
	// Path is a doublestar pattern over the paths that reports show.
	Path        string
	Fingerprint string
	Reason      string
	// Until is the last day on which it holds, as 2006-01-02. Empty means no end.
	Until string
	Owner Owner
	// Source is where it was written, as file:line.
	Source string
}

func (w Waiver) matches(f finding.Finding) bool {
	return (w.Owner != OwnerRepository || f.InRepo()) &&
		(w.Policy == "" || w.Policy == f.Policy) &&
		(w.Fingerprint == "" || w.Fingerprint == f.Fingerprint) &&
		(w.Path == "" || glob.Match(w.Path, f.Path))
}

func (w Waiver) expired(today string) bool { return w.Until != "" && w.Until < today }

// namesOutside says whether the path plainly lies outside the repository.
func (w Waiver) namesOutside() bool { return w.Path != "" && !(finding.Place{Path: w.Path}).InRepo() }

// mayMatchOutside says whether a finding outside the repository could match.
func (w Waiver) mayMatchOutside() bool {
	return w.Owner != OwnerRepository && (w.Path == "" || w.namesOutside() || strings.HasPrefix(w.Path, "*"))
}

// subject starts a sentence about the waiver.
func (w Waiver) subject() string {
	return "The waiver of " + cmp.Or(w.Policy, w.Fingerprint) + " at " + w.Source
}

var fingerprintShape = lazy.Regexp(`^[0-9a-f]{16}$`)

// IsFingerprint says whether text could be a finding's whole fingerprint.
func IsFingerprint(text string) bool { return fingerprintShape().MatchString(text) }
