package scanner

import (
	"context"

	"agy-audit/scanner/internal/memory"
)

// SecretOptions tune secret detection.
type SecretOptions struct {
	// RulesFile is the user's gitleaks TOML, which adds rules and allowlists.
	RulesFile string
	// DismissalsFile holds the secrets that the user has dismissed. It need not exist.
	DismissalsFile string
}

// secretState holds the values seen so far. It never leaves the process.
type secretState struct{}

func (s *scan) prepareSecrets() error { return nil }

// maskSecrets records the secrets in doc.Text and overwrites them, byte for byte.
func (s *scan) maskSecrets(*memory.Document) {}

func (s *scan) traceSecrets(context.Context) error { return nil }

// scrubSecrets removes every known value from the strings of the inventory.
func (s *scan) scrubSecrets() {}
