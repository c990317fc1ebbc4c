package secrets

import (
	"cmp"
	"fmt"
	"sync"

	"agy-audit/internal/textfile"
	"agy-audit/scanner/internal/secrets/personal"
)

// Masker overwrites secrets and personal data, byte for byte. It remembers no
// text, so one serves any number of scans, from any goroutine.
type Masker struct {
	rules   *Rules
	finders sync.Pool
}

// NewMasker loads the default rules, and the user's gitleaks TOML file unless its path is empty.
func NewMasker(rulesFile string) (*Masker, error) {
	const largestRulesFile = 4 << 20
	var (
		masker    Masker
		userRules string
		err       error
	)
	if rulesFile != "" {
		userRules, err = textfile.Read(rulesFile, largestRulesFile)
	}
	if err == nil {
		masker.rules, err = Load(userRules)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use the secret rules in %s: %w", cmp.Or(rulesFile, "this program"), err)
	}
	masker.finders.New = func() any { return masker.NewFinder() }
	return &masker, nil
}

// NewFinder returns a finder for one goroutine.
func (m *Masker) NewFinder() *Finder { return m.rules.NewFinder() }

// Find searches a text. path is empty unless the text is a file that a
// person keeps, since only there may a marker or a path excuse a secret.
func (m *Masker) Find(path string, text []byte) (matches []Match, capped bool) {
	finder := m.finders.Get().(*Finder)
	defer m.finders.Put(finder)
	if path == "" {
		return finder.Find(text)
	}
	return finder.FindInFile(path, text)
}

// Masked is a text with what was overwritten in it. It never changes, so scans may share it.
type Masked struct {
	Text     string
	Secrets  []Match
	Personal []personal.Match
	// Spellings are the secrets' values, and the forms in which they were written.
	Spellings []string
	// Capped is true when the text has more possible secrets than are examined. All its long words are then masked.
	Capped bool
}

// Mask masks a text. The result depends on the arguments alone. path is as for Find.
func (m *Masker) Mask(path, original string) *Masked {
	text, masked := []byte(original), &Masked{Text: original}
	masked.Secrets, masked.Capped = m.Find(path, text)
	for _, match := range masked.Secrets {
		masked.Spellings = append(masked.Spellings, match.Spellings(text)...)
	}
	maskAll(text, masked.Secrets)
	masked.Personal = personal.Find(text)
	for _, match := range masked.Personal {
		for _, part := range match.Parts {
			Mask(text[part.Start:part.End])
		}
	}
	if masked.Capped {
		maskLongWords(text)
	}
	if string(text) != original {
		masked.Text = string(text)
	}
	return masked
}

// Redact masks a prompt or an excerpt. Call it before any shortening, since half a key is no longer recognised.
func (m *Masker) Redact(text string) string { return m.Mask("", text).Text }

// RedactTitle is Redact for a text that an agent may have shortened already.
func (m *Masker) RedactTitle(title string) string {
	text := []byte(m.Redact(title))
	maskRandomWords(text)
	return string(text)
}

// RedactSecrets masks the secrets in a text, and leaves personal data as it is.
func (m *Masker) RedactSecrets(original string) string {
	text := []byte(original)
	matches, _ := m.Find("", text)
	if len(matches) == 0 {
		return original
	}
	maskAll(text, matches)
	return string(text)
}

// Spellings returns the value, and the form in which text has it if that is another and is short.
func (m Match) Spellings(text []byte) []string {
	const longest = 512
	if written := text[m.Start:m.End]; len(written) <= longest && string(written) != m.Value {
		return []string{m.Value, string(written)}
	}
	return []string{m.Value}
}
