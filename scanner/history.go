package scanner

import (
	"context"
	"time"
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
