package memory

import (
	"context"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Tree lists a project, with paths relative to its root and "/" between names.
type Tree struct {
	// Files holds everything that is not a folder, links included, sorted.
	Files []string
	// Dirs is sorted. It includes the folders in Closed.
	Dirs []string
	// Closed are the folders that were not entered: dependencies, other repositories,
	// and those in Unreadable.
	Closed     []string
	Unreadable map[string]error
	// Partial is true when only the top folder was listed, so absence proves nothing.
	Partial bool

	// marked are the folders in Closed that a marker closed.
	marked []string
}

// dependencyDirs hold other people's code, and with it other people's agent files.
var dependencyDirs = []string{
	"node_modules", "bower_components", "jspm_packages", "vendor", "site-packages", "Pods",
	".venv", ".tox", ".terraform", ".gradle", ".dart_tool", ".pnpm-store", ".yarn", ".next", "__pycache__",
}

// foreignMarkers show that a folder is another repository, a Python environment or a build cache.
var foreignMarkers = []string{".git", "pyvenv.cfg", "CACHEDIR.TAG"}

// ListWorkspace lists Root, or only its top if it is a disk, the home or the agent's store. A folder above the home
// is too wide as well, but it was asked for, so it is listed without the home: a CI job may keep its home in the checkout.
func (p Places) ListWorkspace(ctx context.Context) (*Tree, error) {
	if slices.Contains([]string{p.Home, p.Gemini, filepath.Dir(p.Root)}, p.Root) {
		return p.Source.ListTop(ctx, p.Root)
	}
	home, _ := Below(p.Root, p.Home)
	return p.Source.ListTree(ctx, p.Root, func(dir string) bool { return dir == home })
}

// ListTop lists root and enters none of its folders.
func (s Source) ListTop(ctx context.Context, root string) (*Tree, error) {
	tree, err := s.ListTree(ctx, root, func(string) bool { return true })
	if err == nil {
		tree.Partial = true
	}
	return tree, err
}

// ListTree walks root without following links. It enters no folder for which skip is true.
func (s Source) ListTree(ctx context.Context, root string, skip func(dir string) bool) (*Tree, error) {
	tree := &Tree{Unreadable: map[string]error{}}
	for pending := []string{"."}; len(pending) > 0; {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		dir := pending[len(pending)-1]
		pending = append(pending[:len(pending)-1], tree.enter(s, root, dir, skip)...)
	}
	slices.Sort(tree.Files)
	slices.Sort(tree.Dirs)
	slices.Sort(tree.Closed)
	return tree, nil
}

// enter records one folder's entries and returns the subfolders to walk.
func (t *Tree) enter(source Source, root, dir string, skip func(string) bool) (subdirs []string) {
	entries, err := source.ReadDir(filepath.Join(root, dir))
	if err != nil {
		t.Unreadable[dir] = err
	}
	isMarker := func(e fs.DirEntry) bool { return slices.Contains(foreignMarkers, e.Name()) }
	isMarked := dir != "." && slices.ContainsFunc(entries, isMarker)
	if isMarked {
		t.marked = append(t.marked, dir)
	}
	if err != nil || isMarked {
		t.Closed = append(t.Closed, dir)
		return nil
	}
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		switch {
		case entry.Name() == ".git":
		case !entry.IsDir():
			t.Files = append(t.Files, name)
		case slices.Contains(dependencyDirs, entry.Name()) || skip(name):
			t.Dirs, t.Closed = append(t.Dirs, name), append(t.Closed, name)
		default:
			t.Dirs, subdirs = append(t.Dirs, name), append(subdirs, name)
		}
	}
	return subdirs
}

// HasMarked says whether a marker kept any folder from being listed.
func (t *Tree) HasMarked() bool { return len(t.marked) > 0 }

// AddTracked lists, in the folders that a marker closed, the files and folders for which isTracked is true:
// anyone can commit an empty marker. The folders stay in Closed, as the rest of them is still not listed.
func (t *Tree) AddTracked(source Source, root string, isTracked func(name string) bool) {
	for pending := slices.DeleteFunc(t.marked, func(dir string) bool { return !isTracked(dir) }); len(pending) > 0; pending = pending[1:] {
		entries, err := source.ReadDir(filepath.Join(root, pending[0]))
		if err != nil {
			t.Unreadable[pending[0]] = err
		}
		for _, entry := range entries {
			switch name := path.Join(pending[0], entry.Name()); {
			case !isTracked(name):
			case !entry.IsDir():
				t.Files = append(t.Files, name)
			case !slices.Contains(dependencyDirs, entry.Name()):
				t.Dirs, pending = append(t.Dirs, name), append(pending, name)
			}
		}
	}
	t.marked = nil
	slices.Sort(t.Files)
	slices.Sort(t.Dirs)
}

// InDependency says whether a path of the repository lies in a folder of other people's code.
func InDependency(path string) bool {
	return slices.ContainsFunc(strings.Split(path, "/"), func(name string) bool { return slices.Contains(dependencyDirs, name) })
}
