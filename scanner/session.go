package scanner

import (
	"context"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
)

// Session keeps what does not change between the scans of one process. Files may change between
// scans, and scans may run side by side. Nothing of it is stored on disk.
type Session struct {
	derived memory.Derived
}

// NewSession returns a session that has read nothing yet. Close it after the last scan.
func NewSession() *Session { return &Session{} }

// Close ends the processes that the session started.
func (session *Session) Close() {}

// Scan is Session.Scan in a session of its own.
func Scan(ctx context.Context, options Options) (*facts.Inventory, error) {
	session := NewSession()
	defer session.Close()
	return session.Scan(ctx, options)
}

// KnownProjects returns the folders on this machine that saved conversations
// name as their workspace, sorted. Some may be gone. It reads indexes and headers only.
func (session *Session) KnownProjects(ctx context.Context, options Options) ([]string, error) {
	return KnownProjects(ctx, options)
}
