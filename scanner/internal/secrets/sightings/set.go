// Package sightings keeps where each secret was seen, in memory that follows
// the number of distinct values and not of their copies.
package sightings

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/secrets"
)

// The reason and the detail of the gap for a text that has more secrets than are examined.
const (
	CappedReason = "too many secrets"
	CappedDetail = "one record has more possible secrets than are examined"
)

// Set holds secrets' values, so it never leaves the process.
type Set struct {
	// Trails are by value.
	Trails map[string]*Trail
	// Spellings holds every string that must not reach the facts, reported or not.
	Spellings map[string]bool

	// ordinals counts the places that would otherwise have the same fingerprint.
	ordinals map[[sha256.Size]byte]int
}

// Sighting is a fact in the making, with what it takes to put it in order.
type Sighting struct {
	facts.Secret
	At time.Time
	// Secondary is true in an index or a side file, and Inherited in a fork or a copy of a conversation.
	Secondary, Inherited bool

	label secrets.Label
}

// isFirsthand is false for a value that a tool read in other people's text, and for a copy whose origin is not known.
func (s *Sighting) isFirsthand() bool {
	return s.Chat == nil || s.Chat.SourceKind == "" && (s.Chat.Tool != "" || s.Chat.Author == "typed")
}

// Position is a line and a step, in a form that can be compared.
type Position struct {
	line int
	step string
}

// Position returns where in its file the sighting is.
func (s *Sighting) Position() Position {
	if s.Step == nil {
		return Position{line: s.Line}
	}
	return Position{s.Line, strconv.Itoa(*s.Step)}
}

// NewSet returns an empty set, for one goroutine at a time.
func NewSet() *Set {
	return &Set{Trails: map[string]*Trail{}, Spellings: map[string]bool{}, ordinals: map[[sha256.Size]byte]int{}}
}

// Hide notes strings that must not reach the facts.
func (s *Set) Hide(spellings []string) {
	for _, spelling := range spellings {
		s.Spellings[spelling] = true
	}
}

// Add adds a sighting to a value's trail, unless that line or step is already in it.
// maskedLine gives what secrets.Context does, and is called only for a sighting that is listed.
func (s *Set) Add(m secrets.Match, seen Sighting, maskedLine func() []byte) {
	const listedPerFile = 5
	trail, key, at := s.trailOf(m), fileKey{seen.Holder, seen.Path}, seen.Position()
	file := trail.files[key]
	switch {
	case file == nil:
		file = &copies{}
		trail.files[key] = file
	case file.last == at, slices.ContainsFunc(file.listed, func(other Sighting) bool { return other.Position() == at }):
		return
	}
	// A place that shows the value to be the person's own is listed, however many came before it.
	if file.last = at; len(file.listed) >= listedPerFile && (!seen.isFirsthand() || file.isFirsthand()) {
		file.more++
		return
	}
	base, _ := m.Base()
	seen.Detector, seen.Encoding, seen.label = base.Kind().Detector, m.Encoding, m.Label
	seen.Fingerprint = s.fingerprint(&seen, maskedLine())
	file.listed = append(file.listed, seen)
}

func (s *Set) trailOf(m secrets.Match) *Trail {
	trail := s.Trails[m.Value]
	if trail == nil {
		trail = &Trail{Best: m, files: map[fileKey]*copies{}}
		s.Trails[m.Value] = trail
	} else if m.Outranks(trail.Best) {
		trail.Best = m
	}
	if base, _ := m.Base(); base.Value != m.Value {
		trail.Part = max(trail.Part, base.Value)
	}
	return trail
}

// fingerprint hashes a place and never the value, of which a hash would let anyone
// test guesses. Users store fingerprints, so the recipe must never change.
func (s *Set) fingerprint(at *Sighting, maskedLine []byte) string {
	identity := sha256.Sum256(fmt.Appendf(nil, "%s\x00%s\x00%s\x00%s\x00%s", at.Holder, at.Path, at.Detector, at.Position().step, maskedLine))
	sum := sha256.Sum256(strconv.AppendInt(identity[:], int64(s.ordinals[identity]), 10))
	s.ordinals[identity]++
	return hex.EncodeToString(sum[:8])
}

// DropCutStarts forgets the trail of a value that is only the start of another, as an agent leaves it in a title or a preview.
func (s *Set) DropCutStarts() {
	values := slices.Sorted(maps.Keys(s.Trails))
	for i := 1; i < len(values); i++ {
		if strings.HasPrefix(values[i], values[i-1]) && s.Trails[values[i-1]].isEchoOf(s.Trails[values[i]]) {
			delete(s.Trails, values[i-1])
		}
	}
}

// Merge takes in what was seen in other files. It leaves other as it is.
func (s *Set) Merge(other *Set) {
	maps.Copy(s.Spellings, other.Spellings)
	for _, trail := range other.Trails {
		s.trailOf(trail.Best).Join(trail)
	}
}
