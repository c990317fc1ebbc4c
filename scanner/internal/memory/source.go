package memory

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"agy-audit/internal/textfile"
)

// Source is the file system as a scan sees it. The zero value is the disk, and WithDrafts and
// WithCommit lay other files over it. Paths are absolute, and the methods act like their namesakes
// in os and filepath. A Source never changes, and any goroutine may use it.
type Source struct{ top *layer }

// Lstat describes a file without following a link at the path's end.
func (s Source) Lstat(path string) (fs.FileInfo, error) {
	if s.top == nil {
		return os.Lstat(path)
	}
	_, info, err := s.follow(path, false)
	return info, err
}

// Stat describes a file.
func (s Source) Stat(path string) (fs.FileInfo, error) {
	if s.top == nil {
		return os.Stat(path)
	}
	_, info, err := s.follow(path, true)
	return info, err
}

// EvalSymlinks returns a path that exists, free of links.
func (s Source) EvalSymlinks(path string) (string, error) {
	if s.top == nil {
		return filepath.EvalSymlinks(path)
	}
	target, _, err := s.follow(path, true)
	if err != nil {
		return "", err
	}
	return target, nil
}

// Resolved makes a path absolute and, if it exists, free of links.
func (s Source) Resolved(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	if target, err := s.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// IsFolder says whether path is a folder, or a link to one.
func (s Source) IsFolder(path string) bool {
	info, err := s.Stat(path)
	return err == nil && info.IsDir()
}

// Readlink returns what a link says.
func (s Source) Readlink(path string) (string, error) {
	if s.top == nil {
		return os.Readlink(path)
	}
	path, info, err := s.follow(path, false)
	if err != nil {
		return "", err
	}
	return readLink(path, info)
}

func readLink(path string, info fs.FileInfo) (string, error) {
	n, inLayer := info.(*node)
	switch {
	case !inLayer:
		return os.Readlink(path)
	case n.mode != fs.ModeSymlink:
		return "", &fs.PathError{Op: "readlink", Path: path, Err: syscall.EINVAL}
	}
	destination, err := n.read()
	return filepath.FromSlash(string(destination)), err
}

// ReadDir lists a folder by name.
func (s Source) ReadDir(dir string) ([]fs.DirEntry, error) {
	if s.top == nil {
		return os.ReadDir(dir)
	}
	target, info, err := s.follow(dir, true)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return nil, &fs.PathError{Op: "open", Path: dir, Err: syscall.ENOTDIR}
	}
	entries, err := s.top.list(target)
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return cmp.Compare(a.Name(), b.Name()) })
	return entries, err
}

// Open opens a file to read.
func (s Source) Open(path string) (fs.File, error) {
	if s.top == nil {
		return os.Open(path)
	}
	target, info, err := s.follow(path, true)
	if err != nil {
		return nil, err
	}
	if n, inLayer := info.(*node); inLayer {
		return n.open()
	}
	return os.Open(target)
}

// ReadFile returns a regular file of at most MaxBytes. It opens nothing else, since a pipe would block.
func (s Source) ReadFile(path string) ([]byte, error) {
	info, err := s.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > MaxBytes {
		return nil, &fs.PathError{Op: "read", Path: path, Err: errors.New("it is not a regular file of at most 4 MiB")}
	}
	return s.readInto(bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead)), path)
}

// readInto replaces what a buffer holds by a file, up to MaxBytes.
func (s Source) readInto(data *bytes.Buffer, path string) ([]byte, error) {
	file, err := s.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data.Reset()
	_, err = data.ReadFrom(io.LimitReader(file, MaxBytes))
	return data.Bytes(), err
}

// RepoRoot returns the nearest folder at or above dir that holds .git.
func (s Source) RepoRoot(dir string) (string, bool) {
	for {
		if _, err := s.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir, true
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return "", false
		}
		dir = parent
	}
}

// MainWorktree returns the checkout that a linked work tree belongs to, or else root.
func (s Source) MainWorktree(root string) string {
	text, _ := s.ReadFile(filepath.Join(root, ".git")) // a folder, or an unreadable file, names none
	main, _, found := strings.Cut(filepath.ToSlash(strings.TrimPrefix(string(text), "gitdir: ")), "/.git/worktrees/")
	if !found {
		return root
	}
	return Join(root, filepath.FromSlash(main))
}

// FS returns the files below root. A link that leads out of it is an error.
func (s Source) FS(root string) fs.FS { return confined{s, s.Resolved(root)} }

type confined struct {
	source Source
	root   string
}

func (c confined) locate(name string) (string, error) {
	target, err := c.source.EvalSymlinks(filepath.Join(c.root, name))
	if err == nil && !IsBelow(c.root, target) {
		err = &fs.PathError{Op: "open", Path: name, Err: errors.New("it is a link that leaves the repository")}
	}
	return target, err
}

func (c confined) Open(name string) (fs.File, error) {
	target, err := c.locate(name)
	if err != nil {
		return nil, err
	}
	info, _ := c.source.Stat(target)
	if folder, inLayer := info.(*node); inLayer && folder.IsDir() { // fs.Sub opens what it is asked to describe
		return openNode{bytes.NewReader(nil), folder}, nil
	}
	return c.source.Open(target)
}

// Stat keeps fs.Stat from opening the file.
func (c confined) Stat(name string) (fs.FileInfo, error) {
	target, err := c.locate(name)
	if err != nil {
		return nil, err
	}
	return c.source.Stat(target)
}

// ReadDir lets a commit's folders be walked.
func (c confined) ReadDir(name string) ([]fs.DirEntry, error) {
	target, err := c.locate(name)
	if err != nil {
		return nil, err
	}
	return c.source.ReadDir(target)
}

// follow resolves a path name by name, since a link on disk may lead into a layer and back.
// Where a name is missing, it returns with the error the path at which the file would be created.
func (s Source) follow(path string, throughLast bool) (target string, info fs.FileInfo, err error) {
	const mostLinks = 40 // as on Linux
	// A layer's paths are free of links, so its own files need no walk.
	if n := s.top.file(path); n != nil {
		return path, n, nil
	}
	target, names := splitPath(path)
	fail := func(err error) (string, fs.FileInfo, error) { //nolint:unparam // It has the results of follow.
		return filepath.Join(target, filepath.Join(names...)), nil, &fs.PathError{Op: "stat", Path: path, Err: textfile.Cause(err)}
	}
	for links := 0; len(names) > 0; {
		if info != nil && !info.IsDir() {
			return fail(syscall.ENOTDIR)
		}
		dir := target
		target, names = filepath.Join(dir, names[0]), names[1:]
		if info, err = s.top.lstat(target); err != nil {
			return fail(err)
		}
		if info.Mode()&fs.ModeSymlink == 0 || len(names) == 0 && !throughLast {
			continue
		}
		if links++; links > mostLinks {
			return fail(syscall.ELOOP)
		}
		destination, err := readLink(target, info)
		if err != nil {
			return fail(err)
		}
		top, rest := splitPath(destination)
		target, names, info = cmp.Or(top, dir), append(rest, names...), nil
	}
	return target, info, nil
}

// splitPath returns the top of an absolute path, or "", and the names below it, of which there is at least one.
func splitPath(path string) (top string, names []string) {
	const separator = string(filepath.Separator)
	if volume := filepath.VolumeName(path); filepath.IsAbs(path) {
		top, path = volume+separator, path[len(volume):]
	}
	return top, strings.Split(strings.Trim(filepath.FromSlash(path), separator), separator)
}
