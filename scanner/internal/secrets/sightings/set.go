package scanner

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"time"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/secrets"
)

// placesPerFile bounds the places of one value that are listed for one file. The rest are counted.
const placesPerFile = 5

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

// story is one value and everywhere it was seen.
type story struct {
	// best is the match that says most about what kind of secret it is.
	best  secrets.Match
	files map[holderPath]*copies
}

type holderPath struct {
	holder facts.Holder
	path   string
}

// copies are the places of one value in one file.
type copies struct {
	places []place
	more   int
	last   position
}

// place is a fact in the making, with what it takes to put it in order.
type place struct {
	facts.Secret
	at time.Time
	// secondary is true in an index or a side file, and inherited in a fork or a copy of a conversation.
	secondary, inherited bool
}

// position is a line and a step, in a form that can be compared.
type position struct {
	line int
	step string
}

func positionOf(line int, step *int) position {
	if step == nil {
		return position{line: line}
	}
	return position{line, strconv.Itoa(*step)}
}

// logTally is the state of one conversation file.
type logTally struct {
	ordinals ordinals
	// record is the one being read, which may come in many pieces, and values are its secrets.
	record position
	values map[string]bool
	// guesses counts the generic ones among them.
	guesses int
	capped  bool
}

// recordSecrets notes what Find returned for text. It keeps no reference to text,
// and any goroutine may call it, as long as each file's records come in order.
func (s *scan) recordSecrets(text []byte, matches []secrets.Match, at sighting) {
	state := &s.secrets
	state.mutex.Lock()
	defer state.mutex.Unlock()
	log := state.logs[at.Path]
	if log == nil {
		log = &logTally{ordinals: ordinals{}, values: map[string]bool{}}
		state.logs[at.Path] = log
	}
	for i, m := range matches {
		if !log.admit(positionOf(at.Line, at.Step), m) {
			continue
		}
		state.hide(text, m)
		p := place{at: at.At, Secret: facts.Secret{
			Holder: facts.HolderConversation, Path: at.Path, Scope: facts.ScopeHistory, Line: at.Line, Step: at.Step,
			Chat: &facts.SecretChat{Agent: at.Agent, ID: at.ConversationID, Author: at.Author},
		}}
		state.addPlace(m, p, func(fact facts.Secret) string {
			return log.ordinals.fingerprint(fact, secrets.Context(text, matches, i))
		})
	}
}

// admit holds the cap on distinct secrets over all the pieces of a record. Guesses never crowd out a provider's key.
func (log *logTally) admit(record position, m secrets.Match) bool {
	if record != log.record {
		log.record, log.values, log.guesses = record, map[string]bool{}, 0
	}
	if log.values[m.Value] {
		return true
	}
	taken := len(log.values)
	if !m.IsGeneric() {
		taken -= log.guesses
	}
	if taken >= secrets.MostSecrets {
		log.capped = true
		return false
	}
	if log.values[m.Value] = true; m.IsGeneric() {
		log.guesses++
	}
	return true
}

// addPlace adds a place to a value's story, unless that line or step is already in it.
func (state *secretState) addPlace(m secrets.Match, p place, fingerprint func(facts.Secret) string) {
	st := state.stories[m.Value]
	if st == nil {
		st = &story{best: m, files: map[holderPath]*copies{}}
		state.stories[m.Value] = st
	} else if m.Outranks(st.best) {
		st.best = m
	}
	file, here := st.files[holderPath{p.Holder, p.Path}], positionOf(p.Line, p.Step)
	switch {
	case file == nil:
		file = &copies{}
		st.files[holderPath{p.Holder, p.Path}] = file
	case file.last == here, slices.ContainsFunc(file.places, func(seen place) bool { return positionOf(seen.Line, seen.Step) == here }):
		return
	}
	if file.last = here; len(file.places) == placesPerFile {
		file.more++
		return
	}
	p.Detector, p.Encoding = m.Kind().Detector, m.Encoding
	p.Fingerprint = fingerprint(p.Secret)
	file.places = append(file.places, p)
}

// ordinals counts the places that would otherwise have the same fingerprint.
type ordinals map[[sha256.Size]byte]int

// fingerprint hashes a place and never the value, of which a hash would let anyone
// test guesses. Users store fingerprints, so the recipe must never change.
func (o ordinals) fingerprint(at facts.Secret, maskedLine []byte) string {
	identity := sha256.Sum256(fmt.Appendf(nil, "%s\x00%s\x00%s\x00%s\x00%s", at.Holder, at.Path, at.Detector, positionOf(0, at.Step).step, maskedLine))
	sum := sha256.Sum256(strconv.AppendInt(identity[:], int64(o[identity]), 10))
	o[identity]++
	return hex.EncodeToString(sum[:8])
}
