package scanner

import (
	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/gather/conversations"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/secrets"
	"agy-audit/scanner/internal/secrets/sightings"
)

// Trails carries the secrets and the uses of skills seen in conversations from one scan to later ones, in
// memory, so that many projects can be traced after one reading. The zero value is
// ready for use, by one scan at a time.
type Trails struct {
	sighted *sightings.Set
	ledger  *conversations.Ledger
}

// exchange keeps what a scan has sighted in conversations. To a scan that read none, it gives what it kept.
func (t *Trails) exchange(sighted *sightings.Set) (earlier *sightings.Set) {
	switch {
	case t == nil:
	case sighted == nil:
		return t.sighted
	default:
		t.sighted = sighted
	}
	return nil
}

// skillUses keeps a scan's ledger. A scan that read no conversations has its project's skills looked up in the one that was kept.
func (t *Trails) skillUses(own *conversations.Ledger, plan memory.Plan, docs []*memory.Document, contexts []facts.Context) []facts.SkillUse {
	switch {
	case own != nil:
		if t != nil {
			t.ledger = own
		}
		return own.Skills(plan, docs, contexts, plan.Scopes...)
	case t != nil && t.ledger != nil:
		return t.ledger.Skills(plan, docs, contexts, facts.ScopeWorkspace)
	}
	return nil
}

// Redact masks the secrets in a text that may quote a user's file, such as a message or a line
// of a diff, and whatever only looks like one. The result has the same length.
func Redact(message string) string {
	masker, err := secrets.NewMasker("")
	if err != nil {
		return message
	}
	return masker.RedactFreeText(message)
}
