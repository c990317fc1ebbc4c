package memory

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"agy-audit/internal/textfile"
)

// WithDrafts returns the source as it would be had each draft been saved at its absolute path,
// through any link and with the folders that it needs. Nil bytes delete the file, link or folder.
func (s Source) WithDrafts(drafts map[string][]byte, now time.Time) (Source, error) {
	if len(drafts) == 0 {
		return s, nil
	}
	drafted := Source{newLayer(s.top, now)}
	paths := slices.Sorted(maps.Keys(drafts))
	// Deletions go first, so that a file can take the place of a folder, and the other way round.
	for _, deleting := range []bool{true, false} {
		for _, path := range paths {
			if data := drafts[path]; deleting == (data == nil) {
				if err := drafted.save(path, data); err != nil {
					return s, fmt.Errorf("cannot use the draft of %s: %w", path, textfile.Cause(err))
				}
			}
		}
	}
	return drafted, nil
}

func (s Source) save(path string, data []byte) error {
	if !filepath.IsAbs(path) {
		return errors.New("its path is not absolute")
	}
	target, info, err := s.follow(path, data != nil)
	switch {
	case data == nil && err == nil:
		s.top.put(target, nil)
	case data == nil:
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return err
	case err == nil && info.IsDir():
		return errors.New("it is a folder")
	default:
		s.top.put(target, &node{size: func() (int, error) { return len(data), nil }, read: func() ([]byte, error) { return data, nil }})
	}
	return nil
}

// CommitFile is an entry of a commit's tree.
type CommitFile struct {
	// Path is relative to the repository's root, with "/".
	Path string
	// Mode is 0 for a regular file, or fs.ModeDir, fs.ModeSymlink, or fs.ModeIrregular for a submodule.
	Mode fs.FileMode
	// Size is asked only of the files that are looked at, since a partial clone lacks the others.
	Size func() (int, error)
	// Read returns the content, or a link's destination. Any goroutine may call it.
	Read func() ([]byte, error)
}

// WithCommit returns the source with the folder root holding a commit's files, all dated at.
// Of what is there now, only .git and the folders in keep remain.
func (s Source) WithCommit(root string, files []CommitFile, at time.Time, keep ...string) Source {
	l := newLayer(s.top, at)
	l.put(root, &node{mode: fs.ModeDir})
	for _, file := range files {
		path := filepath.Join(root, file.Path)
		switch {
		case !filepath.IsLocal(file.Path) || strings.EqualFold(filepath.Base(path), ".git"): // git would not check it out
		case file.Mode == fs.ModeIrregular:
			l.put(filepath.Join(path, ".git"), &node{mode: fs.ModeDir}) // marks the folder as another repository
		default:
			l.put(path, &node{mode: file.Mode, size: sync.OnceValues(file.Size), read: file.Read})
		}
	}
	for _, path := range append(keep, filepath.Join(root, ".git")) {
		if info, err := s.Lstat(path); err == nil && path != root && IsBelow(root, path) {
			l.put(path, &node{mode: info.Mode().Type(), showsBelow: true})
		}
	}
	return Source{l}
}

// layer holds files that are not on disk. Its paths are free of links. The nil layer is the disk.
type layer struct {
	below    *layer
	modified time.Time
	// nodes are by folder, then name. A nil node is a deleted file.
	nodes map[string]map[string]*node
}

func newLayer(below *layer, modified time.Time) *layer {
	return &layer{below: below, modified: modified, nodes: map[string]map[string]*node{}}
}

// put adds a node, and the folders above it that do not exist.
func (l *layer) put(path string, n *node) {
	dir, name := filepath.Dir(path), filepath.Base(path)
	if l.nodes[dir] == nil {
		if info, err := l.lstat(dir); (err != nil || !info.IsDir()) && dir != path {
			l.put(dir, &node{mode: fs.ModeDir})
		}
		l.nodes[dir] = map[string]*node{}
	}
	if l.nodes[dir][name] = n; n != nil {
		n.name, n.modified = name, l.modified
	}
}

// covers says whether the layer has replaced or deleted path or a folder above it, and with what at path itself.
func (l *layer) covers(path string) (n *node, covered bool) {
	for at, dir := path, filepath.Dir(path); at != dir; at, dir = dir, filepath.Dir(dir) {
		n, found := l.nodes[dir][filepath.Base(at)]
		switch {
		case !found:
		case n != nil && n.showsBelow:
			return nil, false
		case at == path:
			return n, true
		default:
			return nil, true
		}
	}
	return nil, false
}

// file returns the regular file that the layer itself has at a clean path, or nil.
func (l *layer) file(path string) *node {
	if l == nil {
		return nil
	}
	dir, name := filepath.Split(path)
	if n := l.nodes[strings.TrimSuffix(dir, string(filepath.Separator))][name]; n != nil && n.mode.IsRegular() && !n.showsBelow {
		return n
	}
	return nil
}

func (l *layer) lstat(path string) (fs.FileInfo, error) {
	if l == nil {
		return os.Lstat(path)
	}
	n, covered := l.covers(path)
	switch {
	case !covered:
		return l.below.lstat(path)
	case n == nil:
		return nil, syscall.ENOENT
	}
	return n, nil
}

// list returns a folder's entries in no order.
func (l *layer) list(dir string) (entries []fs.DirEntry, err error) {
	if l == nil {
		return os.ReadDir(dir)
	}
	own := l.nodes[dir]
	if _, covered := l.covers(dir); !covered {
		entries, err = l.below.list(dir)
		entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { _, replaced := own[e.Name()]; return replaced })
	}
	for _, n := range own {
		if n != nil {
			entries = append(entries, fs.FileInfoToDirEntry(n))
		}
	}
	return entries, err
}

// node is a file, link or folder of a layer, and its own fs.FileInfo.
type node struct {
	name     string
	mode     fs.FileMode
	size     func() (int, error)
	modified time.Time
	read     func() ([]byte, error)
	// showsBelow marks what is left as the layer below has it.
	showsBelow bool
}

func (n *node) Name() string       { return n.name }
func (n *node) Mode() fs.FileMode  { return n.mode }
func (n *node) ModTime() time.Time { return n.modified }
func (n *node) IsDir() bool        { return n.mode.IsDir() }
func (n *node) Sys() any           { return nil }

// Size is 0 where it is not known: reading the file then says why.
func (n *node) Size() int64 {
	if n.IsDir() || n.size == nil {
		return 0
	}
	size, _ := n.size()
	return int64(size)
}

func (n *node) open() (fs.File, error) {
	if n.IsDir() {
		return nil, &fs.PathError{Op: "read", Path: n.name, Err: syscall.EISDIR}
	}
	data, err := n.read()
	if err != nil {
		return nil, err
	}
	return openNode{bytes.NewReader(data), n}, nil
}

type openNode struct {
	*bytes.Reader
	info *node
}

func (f openNode) Stat() (fs.FileInfo, error) { return f.info, nil }
func (openNode) Close() error                 { return nil }
