package scanner

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/history"
	"agy-audit/scanner/internal/history/formats"
	"agy-audit/scanner/internal/memory"
)

// HistoryOptions say which conversations to read.
type HistoryOptions struct {
	// Here keeps only the conversations of the scanned repository.
	Here bool
	// NewerThan, if set, keeps only the conversations active within that time.
	NewerThan time.Duration
	// SkipBodies lists conversations and proposals without reading what was said.
	SkipBodies bool
	// Cleanup also gathers the facts that only the cleanup report needs.
	Cleanup bool
	// Progress, if set, is told how many bytes have been read. It is called from one goroutine at a time.
	Progress func(done, total int64)
}

// historyState is what later stages may ask about the conversations.
type historyState struct {
	// catalog is nil until the stores have been listed.
	catalog *history.Catalog
	// leftOut holds the conversations that Here and NewerThan leave out.
	leftOut   map[*history.Conversation]bool
	proposals map[*memory.Document]*history.Conversation
	// projects is nil until someone asks for it.
	projects []string
}

func (s *scan) readHistory(ctx context.Context) error {
	if !s.covers(facts.ScopeHistory) {
		return nil
	}
	catalog := s.listHistory(ctx, s.options.Agents, s.options.SkipBodies)
	s.history.catalog, s.inventory.HistoryTotals = catalog, &facts.HistoryTotals{}
	kept := s.selectConversations(ctx)
	owners := slices.Concat(kept, s.selectShared())
	withProposals := s.openProposals(owners)
	if s.options.SkipBodies {
		survey(ctx, withProposals, history.Header)
		catalog.Link()
	} else {
		prompts := s.readBodies(ctx, owners)
		catalog.Link()
		s.inventory.RepeatedInstructions = s.repeatedInstructions(ctx, prompts)
	}
	for _, c := range kept {
		s.inventory.Conversations = append(s.inventory.Conversations, s.describe(c))
		if !s.options.SkipBodies && c.WasRead() {
			s.inventory.HistoryTotals.Read++
		}
	}
	return nil
}

func (s *scan) listHistory(ctx context.Context, agents []string, shallow bool) *history.Catalog {
	return formats.List(ctx, formats.Options{Places: s.places, Agents: agents, Shallow: shallow, Excluded: func(path string) bool {
		return len(s.options.Exclude) > 0 && s.excluded(s.places.InHome(path), facts.ScopeHistory)
	}})
}

// selectConversations applies the excludes, Here and NewerThan, reading no more than it takes to decide.
func (s *scan) selectConversations(ctx context.Context) []*history.Conversation {
	catalog, totals := s.history.catalog, s.inventory.HistoryTotals
	kept := slices.DeleteFunc(slices.Clone(catalog.Conversations), (*history.Conversation).Excluded)
	totals.Excluded = len(catalog.Conversations) - len(kept)
	s.history.leftOut = map[*history.Conversation]bool{}
	leaveOut := func(count *int, unwanted func(*history.Conversation) bool) {
		kept = slices.DeleteFunc(kept, func(c *history.Conversation) bool {
			if unwanted(c) {
				s.history.leftOut[c] = true
				*count++
			}
			return s.history.leftOut[c]
		})
	}
	leaveOut(&totals.Older, func(c *history.Conversation) bool { return s.isOlder(c.Modified()) })
	if s.options.Here {
		survey(ctx, kept, history.Header)
		catalog.Link()
		leaveOut(&totals.Elsewhere, func(c *history.Conversation) bool { return !s.isHere(c.Workspaces...) })
	}
	// A fresh file date proves nothing, as copying or restoring a file gives it one.
	if s.options.NewerThan > 0 && !s.options.SkipBodies {
		survey(ctx, kept, history.Details)
		leaveOut(&totals.Older, func(c *history.Conversation) bool { return s.isOlder(c.Active()) })
	}
	return kept
}

func (s *scan) selectShared() []*history.Conversation {
	return slices.DeleteFunc(slices.Clone(s.history.catalog.Shared), func(owner *history.Conversation) bool {
		return s.isOlder(owner.Modified()) || s.options.Here && len(owner.Workspaces) > 0 && !s.isHere(owner.Workspaces...)
	})
}

// wants applies Here and NewerThan to a record of a file that many conversations share.
func (s *scan) wants(file *history.File, place history.Place) bool {
	owner := file.Conversation
	if owner.ID != "" {
		return true
	}
	if copies := s.history.catalog.Find(owner.Agent.ID, place.ConversationID); len(copies) > 0 {
		return slices.ContainsFunc(copies, func(c *history.Conversation) bool { return !s.history.leftOut[c] })
	}
	return !s.isOlder(place.At) && (!s.options.Here || s.isHere(place.Workspace) || s.isHere(owner.Workspaces...))
}

// isOlder is false for an unknown time, so that doubt means reading.
func (s *scan) isOlder(at time.Time) bool {
	return s.options.NewerThan > 0 && !at.IsZero() && s.options.Now.Sub(at) > s.options.NewerThan
}

func (s *scan) isHere(workspaces ...string) bool {
	return slices.ContainsFunc(workspaces, func(workspace string) bool {
		dir, local := history.Local(workspace)
		if !local {
			return false
		}
		if _, inside := memory.Below(s.places.Root, dir); inside {
			return true
		}
		_, inside := memory.Below(s.places.Root, resolved(dir))
		return inside
	})
}

// openProposals reads the proposals as memory files, and returns the conversations that have one.
// A proposal that cannot be read that way is streamed with the rest.
func (s *scan) openProposals(owners []*history.Conversation) (withProposals []*history.Conversation) {
	s.history.proposals = map[*memory.Document]*history.Conversation{}
	for _, c := range owners {
		for _, file := range c.Files {
			if !file.IsProposal || file.Skip {
				continue
			}
			if doc := s.store.Open(file.Path, facts.ScopeHistory, facts.KindProposal); doc != nil {
				file.Skip = doc.Problem == nil
				s.history.proposals[doc] = c
				withProposals = append(withProposals, c)
			}
		}
	}
	return slices.Compact(withProposals)
}

// conversationOf returns the conversation whose folder holds a proposal, and
// its absolute workspace folder, or "" if it has none on this machine.
func (s *scan) conversationOf(doc *memory.Document) (conversation facts.Conversation, workspace string, ok bool) {
	c := s.history.proposals[doc]
	if c == nil || c.ID == "" {
		return facts.Conversation{}, "", false
	}
	for _, folder := range c.Workspaces {
		if dir, local := history.Local(folder); local {
			workspace = cmp.Or(workspace, dir)
		}
	}
	return s.describe(c), workspace, true
}

// KnownProjects returns the folders on this machine that saved conversations
// name as their workspace, sorted. Some may be gone. It reads indexes and headers only.
func KnownProjects(ctx context.Context, options Options) ([]string, error) {
	s, err := newScan(options)
	if err != nil {
		return nil, err
	}
	projects := s.findProjects(ctx)
	if err := ctx.Err(); err != nil {
		return nil, fmt.Errorf("cannot list the projects: %w", err)
	}
	return projects, nil
}

// knownProjects returns the absolute local folders that the conversation
// stores name, sorted. Some may be gone. It needs no history scope.
func (s *scan) knownProjects() []string {
	if s.history.projects == nil {
		s.history.projects = append([]string{}, s.findProjects(context.Background())...)
	}
	return s.history.projects
}

func (s *scan) findProjects(ctx context.Context) []string {
	catalog := s.history.catalog
	if catalog == nil || len(s.options.Agents) > 0 {
		catalog = s.listHistory(ctx, nil, true)
	}
	placed := func(c *history.Conversation) bool { return len(c.Workspaces) > 0 }
	survey(ctx, slices.DeleteFunc(slices.Clone(catalog.Conversations), placed), history.Header)
	return catalog.Projects()
}
