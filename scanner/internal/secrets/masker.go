package secrets

import (
	"cmp"
	"fmt"
	"slices"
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
	if rulesFile == "" {
		return defaultMasker()
	}
	return loadMasker(rulesFile)
}

var defaultMasker = sync.OnceValues(func() (*Masker, error) { return loadMasker("") })

func loadMasker(rulesFile string) (*Masker, error) {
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

	// baseText is Text with only the base rules' matches masked, or empty if there is no difference.
	baseText string
}

// Contexts returns Context for some matches in the masked text.
func (m *Masked) Contexts(matches []Match) func(i int) []byte {
	text, baseText := []byte(m.Text), []byte(cmp.Or(m.baseText, m.Text))
	return func(i int) []byte {
		if _, isBase := matches[i].Base(); isBase {
			return Context(baseText, matches, i)
		}
		return Context(text, matches, i)
	}
}

// Mask masks a text. The result depends on the arguments alone. path is as for Find.
func (m *Masker) Mask(path, original string) *Masked {
	text, masked := []byte(original), &Masked{Text: original}
	masked.Secrets, masked.Capped = m.Find(path, text)
	for _, match := range masked.Secrets {
		masked.Spellings = append(masked.Spellings, match.Spellings(text)...)
	}
	masked.Personal = masked.overwrite(text, masked.Secrets)
	if string(text) != original {
		masked.Text = string(text)
	}
	if slices.ContainsFunc(masked.Secrets, func(m Match) bool { return m.rule.added || m.base != nil }) {
		text = []byte(original)
		masked.overwrite(text, bases(masked.Secrets))
		masked.baseText = string(text)
	}
	return masked
}

// overwrite masks some secrets in a text, and the personal data, which it returns.
func (m *Masked) overwrite(text []byte, secrets []Match) []personal.Match {
	maskAll(text, secrets)
	found := personal.Find(text)
	for _, match := range found {
		for _, part := range match.Parts {
			Mask(text[part.Start:part.End])
		}
	}
	if m.Capped {
		maskLongWords(text)
	}
	return found
}

// Redact masks a prompt or an excerpt. Call it before any shortening, since half a key is no longer recognised.
func (m *Masker) Redact(text string) string { return m.Mask("", text).Text }

// RedactFreeText is Redact for a text that is only shown, where a needless mask costs nothing.
// It also masks what merely looks like a credential, or like the start of one.
func (m *Masker) RedactFreeText(original string) string {
	text := []byte(m.Redact(original))
	m.rules.maskLookalikes(text)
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
	spellings := []string{m.Value}
	if m.base != nil {
		spellings = append(spellings, m.base.value)
	}
	if written := text[m.Start:m.End]; len(written) <= longest && string(written) != m.Value {
		spellings = append(spellings, string(written))
	}
	return spellings
}
