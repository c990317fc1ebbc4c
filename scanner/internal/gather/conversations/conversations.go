// Package conversations is the stage that lists the agents' saved conversations and searches their text.
package conversations

import (
	"context"
	"slices"
	"sync"
	"time"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/gather"
	"agy-audit/scanner/internal/history"
	"agy-audit/scanner/internal/history/formats"
	"agy-audit/scanner/internal/history/sqlite"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/secrets"
	"agy-audit/scanner/internal/secrets/sightings"
)

// Options are scanner.HistoryOptions, which describes them.
type Options struct {
	Here       bool
	NewerThan  time.Duration
	SkipBodies bool
	Cleanup    bool
	Progress   func(done, total int64)
}

// Request is what the stage needs.
type Request struct {
	Options
	Plan memory.Plan
	// Store has the rules that may hold a repeated instruction, and opens the conversations' proposals.
	Store  *memory.Store
	Masker *secrets.Masker
	// FilesOf returns the memory files of another project, or none if it cannot be scanned.
	FilesOf func(root string) []facts.File
}

// Result is what the stage found. It is empty when the history scope is off.
type Result struct {
	facts.History
	gather.Omissions
	// ExcludedFiles are the absolute paths that the settings leave out.
	ExcludedFiles []string
	// Sighted are the secrets in the conversations.
	Sighted *sightings.Set
	// Proposals gives the conversation whose folder holds a proposal.
	Proposals map[*memory.Document]Owner
	// Ledger is set only for the cleanup report.
	Ledger *Ledger

	catalog *history.Catalog
}

// Owner is the conversation in which a proposal was made.
type Owner struct {
	facts.Conversation
	// Folder is its absolute workspace, or "" if it has none on this machine.
	Folder string
}

// stage is one run of Read.
type stage struct {
	Request
	Result
	// leftOut holds the conversations that Here and NewerThan leave out.
	leftOut map[*history.Conversation]bool
	// resolved holds the workspaces with their links resolved.
	resolved map[string]string
}

// Read lists the conversations, and reads their bodies unless the options say otherwise.
func Read(ctx context.Context, request Request) Result {
	sqlite.RemoveLeftovers()
	if !request.Plan.Covers(facts.ScopeHistory) {
		return Result{}
	}
	s := &stage{Request: request, leftOut: map[*history.Conversation]bool{}, resolved: map[string]string{}}
	s.catalog, s.HistoryTotals, s.Sighted = list(ctx, s.Plan, s.Plan.Agents, s.SkipBodies), &facts.HistoryTotals{}, sightings.NewSet()
	s.ExcludedFiles = s.excludedFiles()
	kept := s.selectConversations(ctx)
	owners := slices.Concat(kept, s.selectShared())
	proposals, withProposals := s.openProposals(owners)
	var cleanup sync.WaitGroup
	if s.SkipBodies {
		survey(ctx, withProposals, history.Header)
		s.catalog.Link()
	} else {
		typed, done := s.readBodies(ctx, owners)
		s.catalog.Link()
		if s.Cleanup {
			cleanup.Go(func() { // beside the descriptions, which take one core
				s.addInstructions(typed, done.Compactions)
				s.Ledger = s.newLedger(done.Uses)
			})
		}
	}
	for _, c := range kept {
		s.Conversations = append(s.Conversations, s.describe(c))
		if !s.SkipBodies && c.WasRead() {
			s.HistoryTotals.Read++
		}
	}
	cleanup.Wait()
	s.describeSightings()
	s.Proposals = s.describeOwners(proposals)
	return s.Result
}

// Catalog returns all that the stores hold, or nil if they were not listed.
func (r *Result) Catalog() *history.Catalog { return r.catalog }

// Projects returns the absolute local folders that the conversation stores name, sorted. Some may
// be gone. It reads indexes and headers only, and none that the result has, which may be empty.
func (r *Result) Projects(ctx context.Context, plan memory.Plan) []string {
	catalog := r.catalog
	if catalog == nil || len(plan.Agents) > 0 {
		catalog = list(ctx, plan, nil, true)
	}
	placed := func(c *history.Conversation) bool { return len(c.Workspaces) > 0 }
	survey(ctx, slices.DeleteFunc(slices.Clone(catalog.Conversations), placed), history.Header)
	return catalog.Projects()
}

func list(ctx context.Context, plan memory.Plan, agents []string, shallow bool) *history.Catalog {
	return formats.List(ctx, formats.Options{Places: plan.Places, Now: plan.Now, Agents: agents, Shallow: shallow, Excluded: func(path string) bool {
		return len(plan.Exclude) > 0 && plan.Excludes(plan.InHome(path), facts.ScopeHistory)
	}})
}

// openProposals reads the proposals as memory files. One that cannot be read that way is streamed with the rest.
func (s *stage) openProposals(owners []*history.Conversation) (map[*memory.Document]*history.Conversation, []*history.Conversation) {
	proposals, withProposals := map[*memory.Document]*history.Conversation{}, []*history.Conversation{}
	for _, c := range owners {
		for _, file := range c.Files {
			if !file.IsProposal || file.Skip {
				continue
			}
			if doc := s.Store.Open(file.Path, facts.ScopeHistory, facts.KindProposal); doc != nil {
				file.Skip = doc.Problem == nil
				proposals[doc], withProposals = c, append(withProposals, c)
			}
		}
	}
	return proposals, slices.Compact(withProposals)
}
