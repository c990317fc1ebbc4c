package scanner

import (
	"context"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/gather/conversations"
	"agy-audit/scanner/internal/git"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/registry"
	"agy-audit/scanner/internal/secrets"
)

// Session keeps what does not change between the scans of one command: the secret rules, what was
// worked out from each text, what git has said, and which projects the person has. Scans may run side by side,
// and files may change between them; a commit or a project made in between may go unseen. Nothing is stored on disk.
type Session struct {
	derived      memory.Derived
	repositories git.Repositories
	// maskers maps each rulesVersion to a function that waits for its masker.
	maskers sync.Map
	// projects maps the stores of a home to the projects that their conversations name.
	projects sync.Map
}

// NewSession returns a session that has read nothing yet. Close it after the last scan.
func NewSession() *Session { return &Session{} }

// Close ends the git processes that the session started.
func (s *Session) Close() { s.repositories.Close() }

// rulesVersion tells one state of the user's secret rules from another.
type rulesVersion struct {
	path     string
	size     int64
	modified time.Time
}

// loadMasker starts to load the secret rules, unless the session has them, and returns a function that waits.
func (s *Session) loadMasker(rulesFile string) func() (*secrets.Masker, error) {
	version := rulesVersion{path: rulesFile}
	if info, err := os.Stat(rulesFile); err == nil {
		version.size, version.modified = info.Size(), info.ModTime()
	}
	load := sync.OnceValues(func() (*secrets.Masker, error) { return secrets.NewMasker(rulesFile) })
	if earlier, found := s.maskers.LoadOrStore(version, load); found {
		return earlier.(func() (*secrets.Masker, error))
	}
	go load() //nolint:errcheck // Whoever waits gets the error.
	return load
}

// KnownProjects is Session.KnownProjects in a session of its own.
func KnownProjects(ctx context.Context, options Options) ([]string, error) {
	session := NewSession()
	defer session.Close()
	return session.KnownProjects(ctx, options)
}

// KnownProjects returns the folders on this machine that saved conversations
// name as their workspace, sorted. Some may be gone. It reads indexes and headers only.
func (s *Session) KnownProjects(ctx context.Context, options Options) ([]string, error) {
	defer s.repositories.Use()()
	plan, err := s.plan(ctx, options)
	if err != nil {
		return nil, err
	}
	projects := slices.Clone(s.knownProjects(ctx, plan, &conversations.Result{}))
	if err := ctx.Err(); err != nil {
		return nil, fmt.Errorf("cannot list the projects: %w", err)
	}
	return projects, nil
}

// knownProjects spares each workspace a new listing of all conversations. history may be empty.
func (s *Session) knownProjects(ctx context.Context, plan memory.Plan, history *conversations.Result) []string {
	folders := []string{plan.Home, plan.Gemini}
	for _, variable := range registry.Variables() {
		folders = append(folders, plan.Getenv(variable))
	}
	stores := fmt.Sprintf("%q %q %t", folders, plan.Exclude, plan.Machine)
	if known, found := s.projects.Load(stores); found && !plan.Covers(facts.ScopeHistory) {
		return known.([]string)
	}
	known := history.Projects(ctx, plan)
	if ctx.Err() == nil {
		s.projects.Store(stores, known)
	}
	return known
}
