package conversations

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/history"
	"agy-audit/scanner/internal/secrets"
	"agy-audit/scanner/internal/secrets/sightings"
)

// search finds the secrets in what one goroutine reads, one file after another.
type search struct {
	stage *stage
	// mutex guards the stage's Sighted.
	mutex  *sync.Mutex
	finder *secrets.Finder
	gaps   []history.Gap

	// file is the one being read, and inFile what it holds. Both are nil until it gives a secret.
	file   *history.File
	inFile *sightings.Set
	record record
}

// record is the line or step being read, which may come in many pieces.
type record struct {
	at     sightings.Position
	values map[string]bool
	// guesses counts the generic ones among the values.
	guesses int
}

func (s *stage) newSearch(mutex *sync.Mutex) *search {
	return &search{stage: s, mutex: mutex, finder: s.Masker.NewFinder()}
}

// inPiece keeps no reference to the piece's text.
func (s *search) inPiece(piece *history.Piece) {
	matches, capped := s.finder.Find(piece.Text)
	if capped {
		s.noteCapped(piece.File)
	}
	matches = slices.DeleteFunc(matches, func(m secrets.Match) bool { return !piece.Owns(m.Start, m.End) })
	// The matches of one line are noted together, and a record has one line unless it is a text file.
	for len(matches) > 0 {
		origin, n := piece.Origin(matches[0].Start, matches[0].End), 1
		for n < len(matches) && piece.Origin(matches[n].Start, matches[n].End).Line == origin.Line {
			n++
		}
		if s.stage.wants(piece.File, origin) {
			s.note(piece, matches[:n], origin)
		}
		matches = matches[n:]
	}
}

func (s *search) note(piece *history.Piece, matches []secrets.Match, origin history.Origin) {
	if s.file == nil || s.file.Path != piece.File.Path {
		s.endFile()
		s.file, s.inFile, s.record = piece.File, sightings.NewSet(), record{}
	}
	owner := s.file.Conversation
	seen := sightings.Sighting{At: origin.At, Secret: facts.Secret{
		Holder: facts.HolderConversation, Path: s.stage.Plan.InHome(s.file.Path), Scope: facts.ScopeHistory, Line: origin.Line, Step: origin.Step,
		Chat: &facts.SecretChat{Agent: owner.Agent.ID, ID: cmp.Or(owner.ID, origin.ConversationID), Author: string(origin.Author)},
	}}
	if !origin.At.IsZero() {
		seen.Date = origin.At.UTC().Format(time.DateOnly)
	}
	if at := seen.Position(); s.record.values == nil || at != s.record.at {
		s.record = record{at: at, values: map[string]bool{}}
	}
	for i, m := range matches {
		if !s.record.admit(m) {
			s.noteCapped(s.file)
			continue
		}
		s.inFile.Hide(m.Spellings(piece.Text))
		seen := seen
		if event, ok := piece.Tool(m.Start, m.End); ok {
			seen.Chat = new(*seen.Chat)
			s.describeTool(seen.Chat, event, owner.Workspaces)
		}
		s.inFile.Add(m, seen, func() []byte { return secrets.Context(piece.Text, matches, i) })
	}
}

func (s *search) noteCapped(file *history.File) {
	gap := history.Gap{Path: file.Path, Reason: sightings.CappedReason, Detail: sightings.CappedDetail}
	if len(s.gaps) == 0 || s.gaps[len(s.gaps)-1] != gap {
		s.gaps = append(s.gaps, gap)
	}
}

// admit holds the cap on distinct secrets over all the pieces of a record. Guesses never crowd out a provider's key.
func (r *record) admit(m secrets.Match) bool {
	if r.values[m.Value] {
		return true
	}
	taken := len(r.values)
	if !m.IsGeneric() {
		taken -= r.guesses
	}
	if taken >= secrets.MostSecrets {
		return false
	}
	if r.values[m.Value] = true; m.IsGeneric() {
		r.guesses++
	}
	return true
}

// endFile hands the file's secrets to the stage. Long trails are cut at once, by what its conversation says of itself so far.
func (s *search) endFile() {
	if s.file == nil {
		return
	}
	c := s.file.Conversation
	known := facts.Conversation{Relation: c.Relation, Here: s.stage.isHere(c.Workspaces...)}
	if c.ID != "" {
		known.Path = s.stage.Plan.InHome(c.Path())
	}
	for _, trail := range s.inFile.Trails {
		for seen := range trail.Sightings() {
			describeSighting(seen, known)
		}
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.stage.Sighted.Merge(s.inFile)
	for value := range s.inFile.Trails {
		s.stage.Sighted.Trails[value].Bound()
	}
	s.file, s.inFile = nil, nil
}

// describeSightings adds to each sighting all that is known of its conversation.
func (s *stage) describeSightings() {
	if len(s.Sighted.Trails) == 0 {
		return
	}
	byID := map[string][]facts.Conversation{}
	for _, c := range s.Conversations {
		byID[c.ID] = append(byID[c.ID], c)
	}
	for value, trail := range s.Sighted.Trails {
		// Logs name a conversation in fields such as "session_key". Its ID is in every report.
		if trail.Best.IsGeneric() && byID[value] != nil {
			delete(s.Sighted.Trails, value)
			delete(s.Sighted.Spellings, value)
			continue
		}
		trail.Settle(func(seen *sightings.Sighting) { describeSighting(seen, nearest(byID[seen.Chat.ID], seen)) })
	}
}

// nearest picks the conversation that holds a sighting. One ID can be in several stores, so the nearest path wins.
func nearest(conversations []facts.Conversation, seen *sightings.Sighting) (best facts.Conversation) {
	longest := -1
	for _, c := range conversations {
		shared := 0
		for shared < min(len(c.Path), len(seen.Path)) && c.Path[shared] == seen.Path[shared] {
			shared++
		}
		if c.Agent == seen.Chat.Agent && shared > longest {
			best, longest = c, shared
		}
	}
	return best
}

func describeSighting(seen *sightings.Sighting, c facts.Conversation) {
	chat := *seen.Chat // the sightings of one line share it
	chat.Title, chat.Workspace, chat.Here = cmp.Or(c.Title, c.Label), c.Workspace, c.Here
	chat.Open, chat.Remove = c.HowToOpen, c.HowToRemove
	seen.Chat, seen.Secondary = &chat, seen.Step == nil && seen.Path != c.Path
	seen.Inherited = c.Relation == facts.RelationFork || c.CopyOf != ""
}
