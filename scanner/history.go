package scanner

import (
	"context"
	"time"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/gather/conversations"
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

func (s *scan) readHistory(ctx context.Context) error {
	filesOf := func(root string) []facts.File {
		other, err := s.session.Scan(ctx, Options{
			Path: root, Home: s.plan.Home, Now: s.plan.Now, Scopes: []facts.Scope{facts.ScopeWorkspace}, LoadingOnly: true,
		})
		if err != nil {
			return nil // It only fails to show that it holds an instruction.
		}
		return other.Files
	}
	s.history = conversations.Read(ctx, conversations.Request{
		Options: conversations.Options(s.options.HistoryOptions), Plan: s.plan, Store: s.store, Masker: s.masker, FilesOf: filesOf,
	})
	s.inventory.History = s.history.History
	s.omissions.Add(s.history.Omissions)
	return nil
}

func (s *scan) conversationOf(doc *memory.Document) (conversation facts.Conversation, workspace string, ok bool) {
	owner, ok := s.history.Proposals[doc]
	return owner.Conversation, owner.Folder, ok
}

func (s *scan) knownProjects() []string { return s.history.Projects(context.Background(), s.plan) }
