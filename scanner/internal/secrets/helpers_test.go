package secrets

import (
	"crypto/sha256"
	"encoding/base64"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
)

var defaultRules = sync.OnceValues(func() (*Rules, error) { return Load("") })

func newFinder(tb testing.TB) *Finder {
	tb.Helper()
	rules, err := defaultRules()
	if err != nil {
		tb.Fatal(err)
	}
	return rules.NewFinder()
}

// maker makes fake keys, so that no file needs to hold one.
type maker struct{ *rand.Rand }

func newMaker(seed string) maker {
	return maker{rand.New(rand.NewChaCha8(sha256.Sum256([]byte(seed))))} //nolint:gosec // Tests must repeat.
}

func (m maker) text(alphabet string, length int) string {
	text := make([]byte, length)
	for i := range text {
		text[i] = alphabet[m.IntN(len(alphabet))]
	}
	return string(text)
}

func (m maker) mixed(length int) string { return m.text(letters+digits, length) }
func (m maker) github() string          { return "ghp_" + m.mixed(36) }
func (m maker) google() string          { return "AIza" + m.mixed(35) }
func (m maker) aws() string             { return "AKIA" + m.text(letters[26:]+"234567", 16) }

// pem returns the lines of a block.
func (m maker) pem(label string, bodyLines int) []string {
	lines := []string{"-----BEGIN " + label + "-----"}
	for range bodyLines {
		lines = append(lines, m.text(letters+digits+"+/", 64))
	}
	return append(lines, m.mixed(10)+"==", "-----END "+label+"-----")
}

func inBase64(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func values(matches []Match) []string {
	var found []string
	for _, m := range matches {
		found = append(found, m.Value)
	}
	return found
}

func lines(parts ...string) string { return strings.Join(parts, "\n") }
