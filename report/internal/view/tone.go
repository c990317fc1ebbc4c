package view

import (
	"cmp"

	"agy-audit/policies/finding"
)

// Tone is how words stand out. Each format draws it in its own way.
type Tone int

// The tones.
const (
	Plain Tone = iota
	Strong
	Faint
	Bad
	Good
	Caution
	Info
	Path // a path or a name
)

// Cell is any text with its tone. The format that shows it makes it safe.
type Cell struct {
	Text string
	Tone Tone
}

// Cell gives words this tone.
func (t Tone) Cell(words string) Cell { return Cell{words, t} }

// SeverityTone is the tone of a severity.
func SeverityTone(severity finding.Severity) Tone {
	return cmp.Or(map[finding.Severity]Tone{finding.Error: Bad, finding.Warning: Caution}[severity], Info)
}

// BudgetTone is the tone of a budget that is so many percent full.
func BudgetTone(percent int) Tone {
	const nearlyFull = 80
	switch {
	case percent > 100:
		return Bad
	case percent > nearlyFull:
		return Caution
	}
	return Good
}
