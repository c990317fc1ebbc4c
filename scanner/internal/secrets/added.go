package secrets

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"
)

// The base rules are gitleaks', ownRules and the user's. Users have stored fingerprints and dismissals
// of what they find, so their matches must never change. The added rules search beside them, and
// join puts the two together.

// reader finds the secret that a keyword leads to, where no regex could say it as well.
type reader func(text []byte, keyword span) reading

// reading is a secret that a reader found. Its span is empty if there is none.
type reading struct {
	span
	// below are the further values in a column of a table.
	below []span
	// decoded is the value, if it is not as it is written.
	decoded string
	label   Label
	weak    bool
}

const (
	passwordID   = "generic-password"
	tokenID      = "generic-token"
	commandID    = "command-password"
	awsID        = "aws-secret-access-key"
	loginID      = "generic-login"
	userFlagID   = "generic-command-password"
	connectionID = "connection-password"
	urlUserID    = "generic-url-token"
	clientID     = "generic-client-token"
	signingID    = "generic-signing-key"
)

//go:embed providers.tsv
var providers string

func addedRules() []ruleSpec {
	read := func(id string, read reader, keywords []string) ruleSpec {
		return ruleSpec{ID: id, Keywords: keywords, tuning: tuning{added: true, byContext: true, read: read}}
	}
	rules := []ruleSpec{
		read(passwordID, readNamed, passwordKeywords),
		read(tokenID, readNamed, tokenKeywords),
		read(commandID, readCommand, commandKeywords()),
		read(awsID, readAWSSecret, []string{"akia", "asia"}),
		read(loginID, readLogin, loginKeywords),
		read(userFlagID, readUserFlag, []string{" -u ", " --user ", " --username "}),
		read(connectionID, readConnection, []string{"@tcp(", "@unix(", ":oracle:thin:", ":5432:"}),
		read(urlUserID, readURLUser, []string{"://"}),
		read(clientID, readClientKey, clientKeywords),
		read(signingID, readSigningKey, signingKeywords),
	}
	for line := range strings.Lines(providers) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		if line[0] == '#' || len(fields) < 4 {
			continue
		}
		id, name, prefixes, body := fields[0], fields[1], strings.Fields(fields[2]), fields[3]
		spec := ruleSpec{ID: id, Keywords: prefixes, Entropy: 3, tuning: tuning{added: true, name: name, startsWord: true}}
		if before, after, inside := strings.Cut(body, "<prefix>"); inside {
			spec.Regex, spec.startsWord = `(`+before+anyOf(prefixes)+after+`)`+stockEnd, false
		} else {
			spec.Regex = `\b(` + anyOf(prefixes) + body + `)` + stockEnd
		}
		rules = append(rules, spec)
	}
	return rules
}

func anyOf(prefixes []string) string {
	return `(?:` + strings.ReplaceAll(strings.Join(prefixes, "|"), ".", `\.`) + `)`
}

// base is what a base rule saw of a secret that an added rule knows better.
type base struct {
	rule  *rule
	value string
	// lead and tail count the bytes of the match before and after that part.
	lead, tail int
}

// Base returns the match as the base rules alone give it, and false if they do not find it.
func (m Match) Base() (Match, bool) {
	if m.base == nil {
		return m, !m.rule.added
	}
	m.Start, m.End, m.Value, m.rule, m.base = m.Start+m.base.lead, m.End-m.base.tail, m.base.value, m.base.rule, nil
	return m, true
}

// join merges the added matches into the base ones. Both are in order. Where two overlap, the added one
// may give a guess its provider or the rest of its value, and is otherwise dropped.
func join(bases, added []Match) []Match {
	if len(added) == 0 {
		return bases
	}
	joined, next := slices.Clone(bases), 0
	for _, m := range added {
		for next < len(bases) && bases[next].End <= m.Start {
			next++
		}
		overlaps := func(i int) bool { return i < len(bases) && bases[i].Start < m.End }
		at := next
		for m.Encoding != "" && overlaps(at) && !strings.Contains(m.Value, bases[at].Value) && !strings.Contains(bases[at].Value, m.Value) {
			at++ // one encoded string can hold several secrets
		}
		if !overlaps(at) {
			joined = append(joined, m)
		} else if joined[at].base == nil && (m.Encoding != "" || !overlaps(at+1)) {
			joined[at] = improve(bases[at], m)
		}
	}
	slices.SortStableFunc(joined, func(a, b Match) int { return cmp.Compare(a.Start, b.Start) })
	return joined
}

func improve(old, m Match) Match {
	old.Label = cmp.Or(old.Label, m.Label)
	isWider := m.Start <= old.Start && m.End >= old.End && len(m.Value) > len(old.Value)
	isPart := old.rule.named || old.rule.ID == "jwt" || old.rule.ID == bearerID
	switch {
	case old.rule.shape == wholeText || m.Encoding != old.Encoding:
		return old
	case m.rule.vagueness() < old.rule.vagueness() && (isWider || m.Value == old.Value):
	case isWider && isPart && m.rule.vagueness() == 0:
	case isWider && old.rule.named:
		m.rule, m.weak = old.rule, false
	default:
		return old
	}
	m.Start, m.End = min(m.Start, old.Start), max(m.End, old.End)
	m.Label, m.Excused = cmp.Or(m.Label, old.Label), old.Excused
	m.base = &base{old.rule, old.Value, old.Start - m.Start, m.End - old.End}
	return m
}
