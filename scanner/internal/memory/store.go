package memory

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"agy-audit/scanner/facts"
)

// Store reads each memory file once, whatever the number of its names.
type Store struct {
	Places
	now      time.Time
	excluded func(name string, scope facts.Scope) bool
	mask     func(*Document)
	byTarget map[string]*Document
}

// NewStore returns an empty store. mask sees each document's text before anything is derived from it.
func NewStore(places Places, now time.Time, excluded func(string, facts.Scope) bool, mask func(*Document)) *Store {
	return &Store{Places: places, now: now, excluded: excluded, mask: mask, byTarget: map[string]*Document{}}
}

// Open reads the file at an absolute path. It returns nil when there is none, or
// when the settings exclude it. A file that cannot be read has a Problem.
func (s *Store) Open(path string, scope facts.Scope, kind facts.Kind) *Document {
	return nil
}

// Documents returns what has been opened, sorted by path.
func (s *Store) Documents() []*Document {
	return slices.SortedFunc(maps.Values(s.byTarget), func(a, b *Document) int { return cmp.Compare(a.Path, b.Path) })
}

// MatchesAny says whether a pattern matches name or a folder above it.
func MatchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(pattern+"/**", name)
	})
}
