package scanner

import (
	"cmp"
	"fmt"
	"sync"

	"agy-audit/internal/textfile"
	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/revisions"
	"agy-audit/scanner/internal/secrets"
	"agy-audit/scanner/internal/secrets/personal"
)

// SecretOptions tune secret detection.
type SecretOptions struct {
	// RulesFile is the user's gitleaks TOML, which adds rules and allowlists.
	RulesFile string
	// DismissalsFile holds the secrets that the user has dismissed. It need not exist.
	DismissalsFile string
	// Trails, if set, links this scan's secrets to the conversations that earlier scans read.
	Trails *Trails

	// values, if set, gets the secret of each story in the facts. Only Dismiss may know them.
	values map[string]secrets.Match
}

// secretState holds the values seen so far. It never leaves the process.
type secretState struct {
	rules      *secrets.Rules
	dismissals *secrets.Dismissals
	finders    sync.Pool
	// revisions waits for git's list of the memory files' versions. It is nil where git can add nothing.
	revisions func() ([]revisions.Revision, error)

	// mutex guards the rest while conversations are read.
	mutex   sync.Mutex
	stories map[string]*story
	// hidden holds every string that must not reach the facts, reported or not.
	hidden map[string]bool
	// excused holds the values that a file of the repository is allowed to hold.
	excused map[string]bool
	logs    map[string]*logTally
	masked  map[*memory.Document]maskedFile
}

// maskedFile is what was overwritten in a memory file.
type maskedFile struct {
	secrets  []secrets.Match
	personal []personal.Match
}

func (s *scan) prepareSecrets() (err error) {
	const largestRulesFile = 4 << 20
	state := &s.secrets
	state.stories, state.hidden, state.excused = map[string]*story{}, map[string]bool{}, map[string]bool{}
	state.logs, state.masked = map[string]*logTally{}, map[*memory.Document]maskedFile{}
	state.finders.New = func() any { return s.newSecretFinder() }

	var userRules string
	if s.options.RulesFile != "" {
		userRules, err = textfile.Read(s.options.RulesFile, largestRulesFile)
	}
	if err == nil {
		state.rules, err = secrets.Load(userRules)
	}
	if err != nil {
		return fmt.Errorf("cannot use the secret rules in %s: %w", cmp.Or(s.options.RulesFile, "this program"), err)
	}
	state.dismissals, err = secrets.ReadDismissals(s.options.DismissalsFile)
	return err
}

// newSecretFinder returns a finder for one goroutine.
func (s *scan) newSecretFinder() *secrets.Finder { return s.secrets.rules.NewFinder() }

// findSecrets searches a text. path is empty unless the text is a file that a
// person keeps, since only there may a marker or a path excuse a secret.
func (s *scan) findSecrets(path string, text []byte) (matches []secrets.Match, capped bool) {
	finder := s.secrets.finders.Get().(*secrets.Finder)
	defer s.secrets.finders.Put(finder)
	if path == "" {
		return finder.Find(text)
	}
	return finder.FindInFile(path, text)
}

// maskSecrets notes the secrets and personal data in doc.Text and overwrites them, byte for byte.
func (s *scan) maskSecrets(doc *memory.Document) {
	text, path := []byte(doc.Text), doc.Path
	if doc.Scope == facts.ScopeHistory {
		path = ""
	}
	matches, capped := s.findSecrets(path, text)
	for _, m := range matches {
		s.secrets.hide(text, m)
	}
	found := maskedFile{secrets: matches, personal: mask(text, matches, capped)}
	if capped {
		s.addSecretsGap(doc.Path)
	}
	if len(found.secrets)+len(found.personal) > 0 || capped {
		doc.Text, s.secrets.masked[doc] = string(text), found
	}
}

const cappedReason, cappedDetail = "too many secrets", "one record has more possible secrets than are examined"

func (s *scan) addSecretsGap(path string) { s.addGap(path, cappedReason, cappedDetail) }

// hide adds a value, and the form in which it was written, to what is scrubbed from the facts.
func (state *secretState) hide(text []byte, m secrets.Match) {
	const longestSpelling = 512
	state.hidden[m.Value] = true
	if m.End-m.Start <= longestSpelling {
		state.hidden[string(text[m.Start:m.End])] = true
	}
}

// redact masks the secrets and personal data in a title or prompt. Call it before
// any shortening, since half a key is no longer recognised. Any goroutine may call it.
func (s *scan) redact(original string) string {
	text := []byte(original)
	matches, capped := s.findSecrets("", text)
	mask(text, matches, capped)
	return string(text)
}

// Redact masks the secrets in a message that may quote a user's file, such as an error.
func Redact(message string) string {
	rules, err := secrets.Load("")
	if err != nil {
		return message
	}
	text := []byte(message)
	matches, _ := rules.NewFinder().Find(text)
	secrets.MaskAll(text, matches)
	return string(text)
}

// redactTitle is redact for a text that an agent may have shortened already.
func (s *scan) redactTitle(original string) string {
	text := []byte(s.redact(original))
	secrets.MaskRandomWords(text)
	return string(text)
}

// mask overwrites the given secrets, and then the personal data, which it returns.
func mask(text []byte, matches []secrets.Match, capped bool) []personal.Match {
	secrets.MaskAll(text, matches)
	found := personal.Find(text)
	for _, m := range found {
		for _, part := range m.Parts {
			secrets.Mask(text[part.Start:part.End])
		}
	}
	if capped {
		secrets.MaskLongWords(text)
	}
	return found
}
