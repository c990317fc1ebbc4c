package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"

	"agy-audit/internal/textfile"
)

// Path is a file or folder that a setting names.
type Path struct {
	// Name is the path as messages show it.
	Name string
	Disk string
	// InRepo is true if it is the repository's, and so may be a stranger's.
	InRepo bool

	// committed, unless nil, holds the repository's files in place of the disk. The path has the name inside there.
	committed fs.FS
	inside    string
}

func (p Path) exists() bool {
	if p.committed == nil {
		return exists(p.Disk)
	}
	_, err := fs.Stat(p.committed, p.inside)
	return !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR)
}

func (p Path) read(limit int64) (string, error) {
	if p.committed == nil {
		return textfile.Read(p.Disk, limit)
	}
	return textfile.ReadFS(p.committed, p.inside, limit)
}

// pathBases are the folders that paths are resolved against.
type pathBases struct {
	root, home string
	// committed is Request.Committed.
	committed fs.FS
}

// inRepo returns the path that has this name in the repository. It follows no link.
func (p pathBases) inRepo(name string) Path {
	return Path{Name: name, Disk: filepath.Join(p.root, name), InRepo: true, committed: p.committed, inside: name}
}

// Absolute resolves a path from the command line, which may start with "~".
func (p pathBases) Absolute(path string) string {
	disk, _ := filepath.Abs(expandHome(path, p.home)) // it fails only without a working folder, and then no scan starts
	return disk
}

// absolute resolves the path in a value, if it has one. A config's paths start from its own folder.
func (p pathBases) absolute(v value) string {
	path := expandHome(v.text(), p.home)
	if path == "" {
		return ""
	}
	if v.file != nil && !filepath.IsAbs(path) {
		path = filepath.Join(v.file.dir, path)
	}
	return p.Absolute(path)
}

// locate also finds out whose the path is. What the repository names or holds may not lead out of it.
func (p pathBases) locate(v value) Path {
	typed, disk := v.text(), p.absolute(v)
	if disk == "" {
		return Path{}
	}
	if v.file != nil && !v.fromRepo() {
		return Path{Name: p.name(disk), Disk: disk}
	}
	path, err := p.classify(disk)
	if err == nil && v.fromRepo() && !path.InRepo {
		err = fmt.Errorf("%s is outside the repository, where its config cannot point", typed)
	}
	if !v.check(err) {
		return Path{}
	}
	if v.file == nil {
		path.Name = filepath.ToSlash(filepath.Clean(typed))
	}
	return path
}

// classify finds out whether an absolute path is the repository's.
func (p pathBases) classify(disk string) (Path, error) {
	if name, inRepo := Below(p.root, disk); inRepo && p.committed != nil {
		return p.inRepo(name), nil // the commit's own links count, and not today's
	}
	if name, inRepo := Below(p.root, ResolveLinks(disk)); inRepo {
		path := p.inRepo(name)
		path.Name = p.name(disk)
		return path, nil
	}
	for dir := filepath.Dir(disk); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, inRepo := Below(p.root, ResolveLinks(dir)); inRepo {
			return Path{}, fmt.Errorf("%s leads out of the repository through a link", p.name(disk))
		}
	}
	return Path{Name: p.name(disk), Disk: disk}, nil
}

// name writes a path as reports do.
func (p pathBases) name(disk string) string {
	if name, ok := Below(p.root, disk); ok {
		return name
	}
	if name, ok := Below(p.home, disk); ok {
		return "~/" + name
	}
	return filepath.ToSlash(disk)
}

// Below names path from dir, with "/", and says whether it lies there.
func Below(dir, path string) (string, bool) {
	rel, err := filepath.Rel(dir, path)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

// ResolveLinks follows the links in a path, as far as it exists.
func ResolveLinks(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil || path == filepath.Dir(path) {
		return cmp.Or(target, path)
	}
	return filepath.Join(ResolveLinks(filepath.Dir(path)), filepath.Base(path))
}

func expandHome(path, home string) string {
	if first, rest, _ := strings.Cut(filepath.ToSlash(path), "/"); first == "~" {
		return filepath.Join(home, rest)
	}
	return path
}

// exists is also true for what cannot be looked at, such as a broken link, so that reading it says why.
func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR)
}

// pattern reads a glob over the paths that reports show.
func (v value) pattern() string {
	pattern := strings.TrimSpace(v.text())
	switch {
	case strings.HasPrefix(pattern, "!") || strings.HasPrefix(v.node.Tag, "!") && !strings.HasPrefix(v.node.Tag, "!!"):
		v.failf(`a pattern cannot be negated with "!"`)
	case pattern == "":
		v.failf("%s has an empty pattern", v.name)
	case strings.ContainsAny(pattern, "“”‘"):
		v.failf("%s has curly quotes: use straight ones", pattern)
	case strings.ContainsRune(pattern, utf8.RuneError):
		v.failf("%s has a letter that could not be read: save the file as UTF-8", pattern)
	case strings.Contains(pattern, `\`) && regexp.MustCompile(`\\[\pL\pN._]|\\\*\*`).MatchString(pattern): // not an escape
		v.failf(`write %s with "/", on every system`, pattern)
	case !doublestar.ValidatePattern(pattern):
		v.failf("%q is not a valid pattern", pattern)
	}
	if v.fromRepo() {
		return strings.TrimPrefix(pattern, "/") // as in .gitignore, "/" is the repository's root
	}
	return pattern
}

// Open returns a folder as a file system, and a function that closes it. In the
// repository at root, no link can lead out of that repository.
func (p Path) Open(root string) (fs.FS, func(), error) {
	if !p.InRepo {
		return os.DirFS(p.Disk), func() {}, nil
	}
	if p.committed != nil && p.exists() { // CI may have put a folder here that no commit holds
		fsys, err := fs.Sub(p.committed, p.inside)
		return fsys, func() {}, err
	}
	repo, err := os.OpenRoot(root)
	if err != nil {
		return nil, nil, err
	}
	name, _ := Below(root, p.Disk)
	fsys, err := fs.Sub(repo.FS(), name)
	return fsys, func() { _ = repo.Close() }, err
}
