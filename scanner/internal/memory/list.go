package memory

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"agy-audit/scanner/facts"
)

// Entry is a name in a folder. A link to a folder is a folder.
type Entry struct {
	Name, Path string
	IsDir      bool
}

// List returns a folder's entries by name, and none if it does not exist. A folder that
// cannot or may not be read becomes a document with a Problem, so that it is not passed over in silence.
func (s *Store) List(dir string, scope facts.Scope) []Entry {
	key := string(scope) + dir
	entries, seen := s.listings[key]
	if !seen {
		entries = s.readDir(dir, scope)
		s.listings[key] = entries
	}
	return entries
}

// Has says whether a path exists below dir under exactly that name, whatever the file system's case rules.
func (s *Store) Has(dir, name string, scope facts.Scope) bool {
	first, rest, deeper := strings.Cut(name, "/")
	entries := s.List(dir, scope)
	i, found := slices.BinarySearchFunc(entries, first, func(e Entry, name string) int { return cmp.Compare(e.Name, name) })
	return found && (!deeper || s.Has(entries[i].Path, rest, scope))
}

// Entry describes what is at path, if anything is.
func (s *Store) Entry(path string, scope facts.Scope) (Entry, bool) {
	target, info, _ := s.resolve(path, scope)
	return Entry{Name: filepath.Base(path), Path: path, IsDir: info != nil && info.IsDir()}, target != ""
}

// Walk lists the files at any depth below dir, entering each folder once.
func (s *Store) Walk(dir string, scope facts.Scope) []Entry {
	return slices.DeleteFunc(s.WalkWithDependencies(dir, scope), func(e Entry) bool { return e.IsDir })
}

// WalkWithDependencies is Walk, but it also lists the folders of other people's code, which neither enters.
func (s *Store) WalkWithDependencies(dir string, scope facts.Scope) []Entry {
	return s.walk(dir, scope, map[string]bool{})
}

func (s *Store) walk(dir string, scope facts.Scope, seen map[string]bool) (files []Entry) {
	entries := s.List(dir, scope)
	if seen[s.folders[dir]] {
		return nil
	}
	seen[s.folders[dir]] = true
	for _, entry := range entries {
		switch {
		case !entry.IsDir || slices.Contains(dependencyDirs, entry.Name):
			files = append(files, entry)
		case entry.Name != ".git":
			files = append(files, s.walk(entry.Path, scope, seen)...)
		}
	}
	return files
}

func (s *Store) readDir(dir string, scope facts.Scope) (entries []Entry) {
	target, info, problem := s.resolve(dir, scope)
	if target == "" || problem == nil && (info == nil || !info.IsDir()) || s.Excludes(dir, scope) {
		return nil
	}
	var found []fs.DirEntry
	if problem == nil {
		var err error
		if found, err = s.Source.ReadDir(dir); err != nil {
			problem = unreadable(err)
		}
	}
	if problem != nil && s.byTarget[dir] == nil { // a dead link may have been described already
		s.byTarget[dir] = &Document{File: facts.File{Path: s.Name(dir, scope), Scope: scope, Kind: facts.KindFolder, Problem: problem}}
	}
	for _, e := range found {
		entry := Entry{Name: e.Name(), Path: filepath.Join(dir, e.Name()), IsDir: e.IsDir()}
		if !e.Type().IsRegular() && !e.IsDir() {
			entry.IsDir = s.Source.IsFolder(entry.Path)
		}
		entries = append(entries, entry)
	}
	return entries
}
