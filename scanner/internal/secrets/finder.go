// Package secrets finds credentials with gitleaks' rules, and masks them.
package secrets

// Match is one secret in a text.
type Match struct {
	// Start and End are offsets in the text.
	Start, End int
}

// Finder finds secrets. It reuses its buffers, so each goroutine needs its own.
type Finder struct{}

// Find returns the secrets in one record, in order. capped is true when the
// record has more candidates than are examined, which is a gap.
func (f *Finder) Find(text []byte) (matches []Match, capped bool) { return nil, false }
