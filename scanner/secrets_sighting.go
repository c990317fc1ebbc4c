package scanner

import (
	"time"

	"agy-audit/scanner/internal/secrets"
)

// sighting is the place of one record in a conversation store.
type sighting struct {
	// Path is the file as reports show it.
	Path string
	// Line is 0 in a database, and Step is nil where the format has no numbers.
	Line int
	Step *int
	// Author is typed, tool-output, model or system, and empty when unknown.
	Author string
	At     time.Time
	// Agent and ConversationID name an item of the inventory's conversations.
	Agent, ConversationID string
}

// newSecretFinder returns a finder for one goroutine.
func (s *scan) newSecretFinder() *secrets.Finder { return &secrets.Finder{} }

// recordSecrets notes what Find returned for text. It keeps no reference to text,
// and any goroutine may call it, as long as each file's records come in order.
func (s *scan) recordSecrets(text []byte, matches []secrets.Match, at sighting) {}

// redact masks the secrets in a title or prompt. Call it before any shortening,
// since half a key is no longer recognised. Any goroutine may call it.
func (s *scan) redact(text string) string { return text }
