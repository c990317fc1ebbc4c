package scanner

import (
	"agy-audit/scanner/internal/secrets"
	"agy-audit/scanner/internal/secrets/sightings"
)

// Trails carries the secrets seen in conversations from one scan to later ones, in
// memory, so that many projects can be traced after one reading. The zero value is
// ready for use, by one scan at a time.
type Trails struct{ sighted *sightings.Set }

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

// Redact masks the secrets in a text that may quote a user's file, such as a message or a line
// of a diff, and whatever only looks like one. The result has the same length.
func Redact(message string) string {
	masker, err := secrets.NewMasker("")
	if err != nil {
		return message
	}
	return masker.RedactFreeText(message)
}
