package memory

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/secrets"
)

// Store reads each memory file of one scan once, whatever the number of its names.
type Store struct {
	Places
	// Ignores says whether a .gitignore of the repository lists a path in it. Each such file is read once.
	Ignores func(name string) bool

	plan     Plan
	masker   *secrets.Masker
	derived  *Derived
	byTarget map[string]*Document
	listings map[string][]Entry
	// folders holds the folders that were met, and each one's path free of links.
	folders map[string]string
	// excluded gives the scope of each path that was asked for and that the settings leave out. It need not exist.
	excluded sync.Map
	buffer   bytes.Buffer
}

// NewStore returns an empty store, which masks each text before anything is derived from it.
func NewStore(plan Plan, masker *secrets.Masker, derived *Derived) *Store {
	return &Store{
		Places: plan.Places, Ignores: plan.Source.IgnoreFiles(plan.Root), plan: plan, masker: masker, derived: derived,
		byTarget: map[string]*Document{}, listings: map[string][]Entry{}, folders: map[string]string{},
	}
}

// Aside returns an empty store for other places, which excludes nothing. What it reads is no part of the scan.
func (s *Store) Aside(places Places) *Store {
	return NewStore(Plan{Places: places, Now: s.plan.Now}, s.masker, s.derived)
}

// Open reads the file at an absolute path. It returns nil when there is none, or
// when the settings exclude it. A file that cannot be read has a Problem.
func (s *Store) Open(path string, scope facts.Scope, kind facts.Kind) *Document {
	name := s.Name(path, scope)
	if s.plan.Excludes(name, scope) {
		s.excluded.Store(path, scope)
		return nil
	}
	target, info, problem := s.resolve(path, scope)
	if target == "" {
		return nil
	}
	doc, seen := s.byTarget[target]
	if !seen {
		doc = &Document{File: facts.File{Path: name, Scope: scope, Kind: kind, Problem: problem, Disk: target}, derived: s.derived}
		if scope == facts.ScopeWorkspace {
			doc.Path = s.Name(target, scope)
		}
		if s.plan.Excludes(doc.Path, scope) {
			s.excluded.Store(target, scope)
			return nil
		}
		s.byTarget[target] = doc
		s.fill(doc, info)
	}
	if name != doc.Path && !slices.Contains(doc.Aliases, name) {
		doc.Aliases = append(doc.Aliases, name)
	}
	if doc.Kind == facts.KindResource || doc.Kind == facts.KindInclude && kind != facts.KindResource {
		doc.Kind = kind
	}
	return doc
}

// OpenIfText is Open for places where pictures and other binary files belong: those give nil.
func (s *Store) OpenIfText(path string, scope facts.Scope, kind facts.Kind) *Document {
	doc := s.Open(path, scope, kind)
	if doc != nil && doc.Kind == kind && doc.Problem != nil && doc.Problem.Cause == causeBinary {
		delete(s.byTarget, doc.Disk)
		return nil
	}
	return doc
}

// Opened returns the document that was opened for a path free of links, or nil.
func (s *Store) Opened(disk string) *Document { return s.byTarget[disk] }

// Name returns a path as the reports show it.
func (s *Store) Name(path string, scope facts.Scope) string {
	if name, ok := s.InRepo(path); ok && scope == facts.ScopeWorkspace {
		return name
	}
	return s.InHome(path)
}

// Leaves says whether a path of the workspace leads out of the repository, or into its .git.
func (s *Store) Leaves(path string, scope facts.Scope) bool {
	return scope == facts.ScopeWorkspace && s.isOutside(s.Source.Resolved(path))
}

func (s *Store) isOutside(target string) bool {
	name, inside := Below(s.Root, target)
	return !inside || strings.Contains("/"+name+"/", "/.git/")
}

// follow returns what a path leads to. Most paths are no links, and share their folder with others.
func (s *Store) follow(path string) (target string, info fs.FileInfo, err error) {
	if info, err = s.Source.Lstat(path); err != nil {
		return "", nil, err
	}
	switch dir := filepath.Dir(path); {
	case info.Mode()&fs.ModeSymlink != 0 || runtime.GOOS == "windows": // there, EvalSymlinks also gives a name its true case
		if info, err = s.Source.Stat(path); err == nil {
			target, err = s.Source.EvalSymlinks(path)
		}
	case s.folders[dir] == "":
		s.folders[dir] = s.Source.Resolved(dir)
		fallthrough
	default:
		target = filepath.Join(s.folders[dir], filepath.Base(path))
	}
	if err == nil && info.IsDir() {
		s.folders[path] = target
	}
	return target, info, err
}

// resolve follows links. target is empty when nothing is at path, and is path itself
// when the link cannot or may not be followed.
func (s *Store) resolve(path string, scope facts.Scope) (target string, info fs.FileInfo, problem *facts.Problem) {
	target, info, err := s.follow(path)
	switch {
	case err == nil && scope == facts.ScopeWorkspace && s.isOutside(target):
		return path, info, leavesRepository()
	case err == nil:
		return target, info, nil
	case errors.Is(err, syscall.ELOOP):
		return path, nil, &facts.Problem{Cause: "link-loop", Detail: "it is a link that leads back to itself"}
	case !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) && !errors.Is(err, syscall.ENAMETOOLONG):
		return path, nil, unreadable(err)
	}
	destination, err := s.Source.Readlink(path)
	if err != nil {
		return "", nil, nil
	}
	if destination = Join(filepath.Dir(path), destination); s.Leaves(destination, scope) {
		return path, nil, leavesRepository()
	}
	return path, nil, &facts.Problem{Cause: "broken-link", Detail: "it is a link to " + s.Name(destination, scope) + ", which does not exist"}
}

func leavesRepository() *facts.Problem {
	return &facts.Problem{Cause: "outside", Detail: "it is a link that leaves the repository"}
}

// Documents returns what has been opened, sorted by path.
func (s *Store) Documents() []*Document {
	return slices.SortedFunc(maps.Values(s.byTarget), func(a, b *Document) int { return cmp.Compare(a.Path, b.Path) })
}

// Join resolves a path that may be relative to dir.
func Join(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}
