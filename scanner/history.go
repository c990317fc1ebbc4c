package scanner

import (
	"context"
	"time"

	"agy-audit/scanner/facts"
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

func (s *scan) readHistory(context.Context) error { return nil }

// historyState is what later stages may ask about the conversations.
type historyState struct{}

// KnownProjects returns the folders on this machine that saved conversations
// name as their workspace, sorted. Some may be gone. It reads indexes and headers only.
func KnownProjects(_ context.Context, options Options) ([]string, error) {
	s, err := newScan(options)
	if err != nil {
		return nil, err
	}
	return s.knownProjects(), nil
}

// knownProjects returns the absolute local folders that the conversation
// stores name, sorted. Some may be gone. It needs no history scope.
func (s *scan) knownProjects() []string { return nil }

// conversationOf returns the conversation whose folder holds a document, and
// its absolute workspace folder, or "" if it has none on this machine.
func (s *scan) conversationOf(*memory.Document) (conversation facts.Conversation, workspace string, ok bool) {
	return facts.Conversation{}, "", false
}
