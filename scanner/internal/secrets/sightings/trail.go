package scanner

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/secrets"
)

// Trails carries the secrets seen in conversations from one scan to later ones, in
// memory, so that many projects can be traced after one reading. The zero value is
// ready for use, by one scan at a time.
type Trails struct{ chats map[string]*story }

func (t *Trails) matches() map[string]secrets.Match {
	matches := map[string]secrets.Match{}
	if t != nil {
		for value, st := range t.chats {
			matches[value] = st.best
		}
	}
	return matches
}

// keep takes the stories of a scan that has only read conversations so far.
func (t *Trails) keep(stories map[string]*story) {
	t.chats = map[string]*story{}
	for value, st := range stories {
		t.chats[value] = &story{best: st.best, files: maps.Clone(st.files)}
	}
}

// lend adds the conversations to the stories that a later scan has found.
func (t *Trails) lend(stories map[string]*story) {
	for value, st := range stories {
		if chats := t.chats[value]; chats != nil {
			maps.Copy(st.files, chats.files)
		}
	}
}

// traceSecrets joins the places of each value into one trail.
func (s *scan) traceSecrets(ctx context.Context) error {
	s.describeChats()
	trails, readChats := s.options.Trails, s.covers(facts.ScopeHistory)
	if trails != nil && readChats {
		trails.keep(s.secrets.stories)
	}
	s.placeFileSecrets()
	s.placeCommittedSecrets(ctx)
	if trails != nil && !readChats {
		trails.lend(s.secrets.stories)
	}

	var told [][]facts.Secret
	for value, st := range s.secrets.stories {
		trail := st.tell(s.secrets.dismissals.Holds(value))
		told = append(told, trail)
		if s.options.values != nil {
			s.options.values[trail[0].Story] = st.best
		}
	}
	told = s.keepWorst(told, mostStories)
	slices.SortFunc(told, comparePlaces)
	s.inventory.Secrets = slices.Concat(told...)
	return nil
}

// mostStories keeps a log full of session tokens from running the policies out of time, which would lose the whole scan.
const mostStories = 10_000

// keepWorst keeps the trails that matter most, and lists the files of the others as gaps.
func (s *scan) keepWorst(trails [][]facts.Secret, most int) [][]facts.Secret {
	if len(trails) <= most {
		return trails
	}
	isElsewhere := func(trail []facts.Secret) bool {
		return !slices.ContainsFunc(trail, func(p facts.Secret) bool { return p.Chat == nil || p.Chat.Here })
	}
	slices.SortFunc(trails, func(a, b []facts.Secret) int {
		return cmp.Or(
			falseFirst(a[0].Dismissed, b[0].Dismissed), falseFirst(a[0].Generic, b[0].Generic),
			falseFirst(isElsewhere(a), isElsewhere(b)), comparePlaces(a, b))
	})
	for _, trail := range trails[most:] {
		if !trail[0].Dismissed {
			s.addGap(trail[0].Path, cappedReason, "the scan found more secrets than it lists")
		}
	}
	return trails[:most]
}

func comparePlaces(a, b []facts.Secret) int {
	return cmp.Or(cmp.Compare(a[0].Path, b[0].Path), cmp.Compare(a[0].Line, b[0].Line), cmp.Compare(a[0].Story, b[0].Story))
}

// describeChats adds to each place what is known of its conversation.
func (s *scan) describeChats() {
	for path, log := range s.secrets.logs {
		if log.capped {
			s.addSecretsGap(path)
		}
	}
	byID := map[string][]facts.Conversation{}
	for _, c := range s.inventory.Conversations {
		byID[c.ID] = append(byID[c.ID], c)
	}
	for value, st := range s.secrets.stories {
		// Logs name a conversation in fields such as "session_key". Its ID is in every report.
		if st.best.IsGeneric() && byID[value] != nil {
			delete(s.secrets.stories, value)
			delete(s.secrets.hidden, value)
			continue
		}
		for _, file := range st.files {
			for i := range file.places {
				p := &file.places[i]
				p.describe(owner(byID[p.Chat.ID], p.Secret))
			}
		}
	}
}

// owner picks the conversation that holds a place. One ID can be in several stores, so the nearest path wins.
func owner(conversations []facts.Conversation, at facts.Secret) (best facts.Conversation) {
	longest := -1
	for _, c := range conversations {
		shared := 0
		for shared < min(len(c.Path), len(at.Path)) && c.Path[shared] == at.Path[shared] {
			shared++
		}
		if c.Agent == at.Chat.Agent && shared > longest {
			best, longest = c, shared
		}
	}
	return best
}

func (p *place) describe(c facts.Conversation) {
	p.Chat.Title, p.Chat.Workspace, p.Chat.Here = cmp.Or(c.Title, c.Label), c.Workspace, c.Here
	p.Chat.Open, p.Chat.Remove = c.HowToOpen, c.HowToRemove
	p.secondary = p.Step == nil && p.Path != c.Path
	p.inherited = c.Relation == facts.RelationFork || c.CopyOf != ""
	if !p.at.IsZero() {
		p.Date = p.at.UTC().Format(time.DateOnly)
	}
}

// tell returns the story's places in time order, as facts.
func (st *story) tell(dismissed bool) []facts.Secret {
	// A key in a shell's environment turns up in every session, and then one place in each file is enough.
	const manyFiles = 50
	var places []place
	for _, file := range st.files {
		listed := file.places
		if len(st.files) > manyFiles {
			listed = listed[:1]
		}
		places = append(places, listed...)
		places[len(places)-1].More = file.more + len(file.places) - len(listed)
	}
	backdateToCommits(places)
	sortTrail(places)

	kind, trail := st.best.Kind(), make([]facts.Secret, len(places))
	for i, p := range places {
		p.Story, p.Dismissed = places[0].Fingerprint, dismissed
		p.Detector, p.Name, p.Prefix, p.Length, p.Generic = kind.Detector, kind.Name, kind.Prefix, kind.Length, kind.Generic
		trail[i] = p.Secret
	}
	return trail
}

// backdateToCommits corrects a file's own date, which any edit or checkout resets.
func backdateToCommits(places []place) {
	committed := map[string]string{}
	for _, p := range places {
		if p.Holder == facts.HolderCommit {
			committed[p.Path] = p.Date
		}
	}
	for i, p := range places {
		if date, ok := committed[p.Path]; ok {
			places[i].Date = min(p.Date, date)
		}
	}
}

var holderOrder = []facts.Holder{facts.HolderConversation, facts.HolderProposal, facts.HolderMemory, facts.HolderCommit}

// sortTrail orders by day, and within a day in the way that a secret travels, since
// a file's date is too rough for more. A place with no date follows the last chat that has one.
func sortTrail(places []place) {
	lastChat := ""
	for _, p := range places {
		if p.Holder == facts.HolderConversation {
			lastChat = max(lastChat, p.Date)
		}
	}
	slices.SortFunc(places, func(a, b place) int {
		return cmp.Or(
			cmp.Compare(cmp.Or(a.Date, lastChat), cmp.Or(b.Date, lastChat)),
			cmp.Compare(slices.Index(holderOrder, a.Holder), slices.Index(holderOrder, b.Holder)),
			falseFirst(a.Date == "", b.Date == ""), falseFirst(a.secondary, b.secondary),
			a.at.Truncate(time.Second).Compare(b.at.Truncate(time.Second)), falseFirst(a.inherited, b.inherited),
			falseFirst(a.Line > 0, b.Line > 0), cmp.Compare(a.Path, b.Path),
			cmp.Compare(stepOf(a), stepOf(b)), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Fingerprint, b.Fingerprint),
		)
	})
}

func stepOf(p place) int {
	if p.Step == nil {
		return -1
	}
	return *p.Step
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}
