// Package secrets finds credentials with gitleaks' rules, and masks them.
//
// Gitleaks runs a rule on all of a text that has its keyword anywhere. Here one
// pass finds every keyword, cheap checks drop most hits, and a rule runs only on
// a small window around each hit that is left. Escaped and encoded parts are
// decoded and searched in the same way.
package secrets

import (
	"cmp"
	"slices"
	"strings"
)

const (
	// MostSecrets and mostGuesses bound the distinct secrets and generic candidates in one record.
	MostSecrets, mostGuesses = 1000, 1000
	// deepest is how many encodings are undone, one inside the other.
	deepest = 5
)

// Match is one secret in a text.
type Match struct {
	// Start and End are offsets in the text. In base64 and hex they take in the string around the secret.
	Start, End int
	// Value is the decoded secret, equal in all its copies. Of a private key it is the start of the body.
	Value string
	// Encoding is base64 or hex, or empty when the value can be read as it stands.
	Encoding string
	// Excused is true when a marker or an allowlist lets a file hold this secret. It must still be masked.
	Excused bool
	// Label is what the text around the secret calls it.
	Label Label

	rule *rule
	// base is set where an added rule has improved on a base rule's match.
	base *base
	weak bool
	// unescaped is true when the match was found after undoing escapes.
	unescaped bool
}

// Finder finds secrets. It reuses its buffers, so each goroutine needs its own.
type Finder struct {
	rules *Rules
	hits  lanes
	leads []lead
	// open holds, by rule, the window that further hits may still extend.
	open []span
	// decoded holds a buffer for each depth.
	decoded [deepest][]byte
	// verdicts outlast a record, since allowlists are slow and logs repeat themselves.
	verdicts map[verdictKey]bool

	// The rest is the state of one record.
	path    string
	values  map[string]bool
	guesses map[verdictKey]bool
	capped  bool
}

// verdictKey is all that a verdict depends on. next is the byte after the secret, if there is one.
type verdictKey struct {
	rule        *rule
	match, next string
}

// NewFinder returns a finder for one goroutine.
func (r *Rules) NewFinder() *Finder {
	return &Finder{rules: r, open: make([]span, len(r.all)), verdicts: map[verdictKey]bool{}, guesses: map[verdictKey]bool{}, values: map[string]bool{}}
}

// Find returns the secrets in one record of a conversation, in order. capped is
// true when the record has more candidates than are examined, which is a gap.
func (f *Finder) Find(text []byte) (matches []Match, capped bool) {
	matches, capped = f.find("", text)
	return slices.DeleteFunc(matches, func(m Match) bool { return m.Excused }), capped
}

// FindInFile is Find for a file that a person keeps, where "gitleaks:allow" and
// the paths in rules and allowlists apply. It returns excused matches too.
func (f *Finder) FindInFile(path string, text []byte) (matches []Match, capped bool) {
	matches, capped = f.find(path, text)
	for i, m := range matches {
		matches[i].Excused = m.Excused || hasAllowMarker(text, m)
	}
	return matches, capped
}

func (f *Finder) find(path string, text []byte) (matches []Match, capped bool) {
	f.path, f.capped = path, false
	clear(f.guesses)
	clear(f.values)
	// Guesses take what room is left, so that they never crowd out a provider's key.
	bases, added := splitAdded(f.search(text, 0))
	matches = slices.DeleteFunc(join(bases, added), func(m Match) bool {
		base, _ := m.Base()
		return !f.admit(base.Value)
	})
	return matches, f.capped
}

// search returns the matches in text and in what it encodes.
func (f *Finder) search(text []byte, depth int) []Match {
	matches := f.searchPlain(text)
	if depth < deepest {
		matches = append(matches, f.searchEscaped(text, depth)...)
		matches = append(matches, f.searchEncoded(text, depth)...)
	}
	bases, added := splitAdded(matches)
	return append(dropOverlaps(bases), dropOverlaps(added)...)
}

func splitAdded(matches []Match) (bases, added []Match) {
	bases = matches[:0]
	for _, m := range matches {
		if m.rule.added {
			added = append(added, m)
		} else {
			bases = append(bases, m)
		}
	}
	return bases, added
}

// searchPlain runs each rule on the windows around its keywords, joining those that overlap.
func (f *Finder) searchPlain(text []byte) (matches []Match) {
	var (
		opened []*rule
		walked valueRun
	)
	for _, h := range f.rules.keywords.search(text, &f.hits) {
		for _, t := range f.rules.keywords.triggersAt(h.state) {
			keyword, isHit := t.at(text, h)
			if !isHit || t.rule.startsWord && splitsWord(text, keyword.start) || !t.rule.appliesTo(f.path) || f.isSpent(t.rule) {
				continue
			}
			open := &f.open[t.rule.index]
			if t.rule.read != nil {
				f.leads = append(f.leads, lead{t.rule, keyword})
				continue
			}
			switch window := t.rule.window(text, keyword, *open, &walked); {
			case window.len() == 0:
			case open.len() == 0:
				*open, opened = window, append(opened, t.rule)
			case window.start < open.end:
				*open = span{min(open.start, window.start), max(open.end, window.end)}
			default:
				matches, *open = f.run(t.rule, text, *open, matches), window
			}
		}
	}
	slices.SortStableFunc(opened, func(a, b *rule) int { return cmp.Compare(a.vagueness(), b.vagueness()) })
	for _, r := range opened {
		matches, f.open[r.index] = f.run(r, text, f.open[r.index], matches), span{}
	}
	for _, r := range f.rules.unprompted {
		if r.appliesTo(f.path) {
			matches = f.run(r, text, span{0, len(text)}, matches)
		}
	}
	return f.followLeads(text, matches)
}

// lead is a keyword of a rule that has a reader.
type lead struct {
	rule    *rule
	keyword span
}

// followLeads runs the readers, except on a name whose whole value a regex has already found.
func (f *Finder) followLeads(text []byte, matches []Match) []Match {
	var whole []int
	for _, m := range matches {
		if m.End == len(text) || spaceChars[text[m.End]] || quoteChars[text[m.End]] && !alphanumeric[text[min(m.End+1, len(text)-1)]] {
			whole = append(whole, m.Start)
		}
	}
	slices.Sort(whole)
	runEnd := 0
	for _, l := range f.leads {
		// In "key=key=key=…" every name would read the same overlong value.
		if runEnd = bareChars.after(text, max(runEnd, l.keyword.end), len(text)); runEnd-l.keyword.end > longestLiteral {
			continue
		}
		if len(whole) > 0 && (l.rule.ID == passwordID || l.rule.ID == tokenID) {
			end := nameChars.after(text, l.keyword.end, l.keyword.end+longestName)
			if _, taken := slices.BinarySearch(whole, assignChars.after(text, end, end+longestName)); taken {
				continue
			}
		}
		matches = f.read(l.rule, text, l.keyword, matches)
	}
	f.leads = f.leads[:0]
	return matches
}

// isSpent is true once a cap has been passed, after which the rule can add nothing.
func (f *Finder) isSpent(r *rule) bool {
	return f.capped && (len(f.values) == MostSecrets || r.generic && len(f.guesses) > mostGuesses)
}

// run appends the secrets that one rule finds in one window.
func (f *Finder) run(r *rule, text []byte, window span, matches []Match) []Match {
	if window = r.narrow(text, window); window.len() == 0 {
		return matches
	}
	for _, c := range f.withRequired(r, text, r.candidates(text, window)) {
		if f.isSpent(r) {
			break
		}
		if r.generic && (isKnown(matches, c.secret) || c.isPropertyName()) || !f.judge(&c) || c.isInBlob() {
			continue
		}
		// A full stop after a key ends the sentence.
		value := strings.TrimRight(string(c.value()), ".")
		m := Match{Start: c.secret.start, End: c.secret.start + len(value), Value: value, Excused: c.isExcused(f.path), Label: labelOf(text, c.secret), rule: r}
		if r.ID == privateKeyID && r.shape != wholeText {
			m.End, m.Value = readPrivateKey(text, m.End)
		}
		if m.Value != "" && (r.generic || f.admit(m.Value)) {
			matches = append(matches, m)
		}
	}
	return matches
}

// isKnown says whether a provider's rule has just found these very bytes. Judging a guess at them is slow, and in vain.
func isKnown(matches []Match, secret span) bool {
	const recent = 8
	return slices.ContainsFunc(matches[max(0, len(matches)-recent):], func(m Match) bool {
		return m.Start == secret.start && m.End == secret.end && !m.rule.generic && !m.rule.added
	})
}

// read appends the secret that a reader finds at one keyword.
func (f *Finder) read(r *rule, text []byte, keyword span, matches []Match) []Match {
	found := r.read(text, keyword)
	if found.len() == 0 {
		return matches
	}
	for _, value := range append(found.below, found.span) {
		c := candidate{rule: r, text: text, secret: value}
		c.match = span{min(value.start, nameChars.before(text, keyword.start, keyword.start-longestName)), max(value.end, keyword.end)}
		if f.judge(&c) {
			matches = append(matches, Match{
				Start: value.start, End: value.end, Value: cmp.Or(found.decoded, string(c.value())), Excused: c.isExcused(f.path),
				Label: found.label, rule: r, weak: found.weak,
			})
		}
	}
	return matches
}

// judge says whether a candidate is a secret, and counts a guess against the record's cap.
func (f *Finder) judge(c *candidate) bool {
	key := verdictKey{c.rule, string(c.match.in(c.text)), string(c.text[c.secret.end:min(len(c.text), c.secret.end+1)])}
	if c.rule.generic && !c.rule.added {
		if f.guesses[key] = true; len(f.guesses) > mostGuesses {
			f.capped = true
			return false
		}
	}
	verdict, known := f.verdicts[key]
	if !known {
		if len(f.verdicts) == MostSecrets+mostGuesses {
			clear(f.verdicts)
		}
		verdict = c.isSecret()
		f.verdicts[key] = verdict
	}
	return verdict
}

// admit counts a value against the record's cap.
func (f *Finder) admit(value string) bool {
	if !f.values[value] && len(f.values) == MostSecrets {
		f.capped = true
		return false
	}
	f.values[value] = true
	return true
}

// withRequired keeps the candidates of a composite rule that have a match of each required rule close by.
func (f *Finder) withRequired(r *rule, text []byte, found []candidate) []candidate {
	for _, required := range r.Required {
		if len(found) == 0 {
			break
		}
		others := f.rules.byID[required.ID].candidates(text, span{0, len(text)})
		others = slices.DeleteFunc(others, func(other candidate) bool { return !other.isSecret() })
		found = slices.DeleteFunc(found, func(c candidate) bool {
			return !slices.ContainsFunc(others, func(other candidate) bool { return c.meets(required, other) })
		})
	}
	return found
}
