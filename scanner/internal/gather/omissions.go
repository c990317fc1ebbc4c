// Package gather holds what the stages of a scan have in common. Each stage is a package
// below it, which takes its needs as arguments, returns facts, and changes no shared state.
package gather

import (
	"slices"

	"agy-audit/scanner/facts"
)

// Omissions are what a stage could not read or check. It returns them beside its facts.
type Omissions struct {
	Gaps            []facts.Gap
	MissingEvidence []facts.MissingEvidence
}

// AddGap notes something that was not read.
func (o *Omissions) AddGap(path, reason, detail string) {
	o.Gaps = append(o.Gaps, facts.Gap{Path: path, Reason: reason, Detail: detail})
}

// LackEvidence notes, once, a source of proof that was not to be had.
func (o *Omissions) LackEvidence(kind, message string) {
	if missing := (facts.MissingEvidence{Kind: kind, Message: message}); !slices.Contains(o.MissingEvidence, missing) {
		o.MissingEvidence = append(o.MissingEvidence, missing)
	}
}

// Add takes in the omissions of other stages.
func (o *Omissions) Add(others ...Omissions) {
	for _, other := range others {
		o.Gaps = append(o.Gaps, other.Gaps...)
		for _, missing := range other.MissingEvidence {
			o.LackEvidence(missing.Kind, missing.Message)
		}
	}
}
