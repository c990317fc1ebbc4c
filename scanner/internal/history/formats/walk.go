package formats

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"agy-audit/internal/textfile"
	"agy-audit/scanner/internal/history"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/registry"
)

// measuredOnly are the folders that hold checkouts and dependencies, not what was said.
var measuredOnly = []string{"worktrees", ".git", "node_modules", ".venv", "__pycache__"}

func (l *lister) gap(path string, err error) {
	if !l.refused[path] && !l.Excluded(path) {
		l.Gaps = append(l.Gaps, history.GapOf(path, err))
	}
	l.refused[path] = true
}

// missed accounts for a path that could not be looked at. One that is simply not there is no gap,
// unless a link on the way to it is broken, as when a disk is not mounted.
func (l *lister) missed(path string, err error) {
	reached := path
	for ; reached != filepath.Dir(reached); reached = filepath.Dir(reached) {
		if _, err := os.Lstat(reached); err == nil {
			break
		}
	}
	if !isAbsent(err) { // of a folder that cannot be entered, only the folder is named
		l.gap(reached, textfile.Cause(err))
		l.refused[path] = true
	} else if _, err := os.Stat(reached); err != nil {
		l.gap(reached, errBrokenLink)
	}
}

var errBrokenLink = history.GapFor(history.ReasonLink, "it leads nowhere")

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// entries lists a folder, which need not exist.
func (l *lister) entries(dir string) []fs.DirEntry {
	if l.ctx.Err() != nil {
		return nil
	}
	entries, err := os.ReadDir(dir)
	if l.taken[dir] = true; err != nil {
		l.missed(dir, err)
	}
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { // what macOS leaves in any folder
		return entry.Name() == ".DS_Store" || strings.HasPrefix(entry.Name(), "._")
	})
}

// matching returns the paths in a folder whose names match a pattern.
func (l *lister) matching(dir, pattern string) (paths []string) {
	for _, entry := range l.entries(dir) {
		if ok, _ := filepath.Match(pattern, entry.Name()); ok {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// distinct drops the folders that are missing, or that are another name of an earlier one.
func (l *lister) distinct(dirs []string) (kept []string) {
	seen := map[string]bool{}
	for _, dir := range dirs {
		if target, err := filepath.EvalSymlinks(dir); err != nil {
			l.missed(dir, err)
		} else if !seen[target] {
			seen[target], kept = true, append(kept, dir)
		}
	}
	return kept
}

// file describes the file at path, or returns nil if there is none that may be opened.
func (l *lister) file(path string, format history.Format) *history.File {
	info, err := os.Lstat(path)
	if l.taken[path] = true; err != nil {
		l.missed(path, err)
		return nil
	}
	target := path
	if info.Mode()&fs.ModeSymlink != 0 {
		if target, err = filepath.EvalSymlinks(path); err != nil {
			l.gap(path, errBrokenLink)
			return nil
		}
		info, err = os.Stat(target)
	}
	switch {
	case err != nil:
	case registry.IsSignInFile(filepath.Base(target)): // on no allow-list, but a link or a copy could bring one in
		err = history.GapFor(history.ReasonSignIn, "a file of this name is never opened")
	case info.IsDir() && target != path:
		err = history.GapFor(history.ReasonLink, "a link to a folder is not followed here")
	case !info.Mode().IsRegular():
		err = history.GapFor(history.ReasonUnreadable, "it is not a regular file")
	default:
		f := &history.File{Path: path, Size: info.Size(), Modified: info.ModTime().UTC(), Skip: l.Excluded(path), Format: format}
		includeSidecars(f, target)
		return f
	}
	l.gap(path, err)
	return nil
}

func isDatabase(path string) bool {
	return slices.Contains([]string{".db", ".sqlite", ".vscdb"}, filepath.Ext(path))
}

func includeSidecars(f *history.File, target string) {
	if !isDatabase(f.Path) {
		return
	}
	for _, suffix := range history.Sidecars {
		if info, err := os.Stat(target + suffix); err == nil {
			f.Size += info.Size()
			f.Modified = history.Latest(f.Modified, info.ModTime().UTC())
		}
	}
}

// isSidecar says whether a file belongs to a database that is there, and so is read with it.
func isSidecar(path string) bool {
	for _, suffix := range history.Sidecars {
		if db, ok := strings.CutSuffix(path, suffix); ok && isDatabase(db) {
			_, err := os.Lstat(db)
			return err == nil
		}
	}
	return false
}

// walk returns the files under root that have a format, and the size of the folders that are only measured.
func (l *lister) walk(root string, choose chooser) (files []*history.File, measured int64) {
	var visit func(dir, prefix string)
	visit = func(dir, prefix string) {
		for _, entry := range l.entries(dir) {
			path, name := filepath.Join(dir, entry.Name()), prefix+entry.Name()
			switch {
			case entry.IsDir() && l.Shallow:
			case entry.IsDir() && slices.Contains(measuredOnly, entry.Name()):
				measured += l.measure(path)
			case entry.IsDir():
				visit(path, name+"/")
			case entry.Type()&fs.ModeSymlink != 0 && leadsInto(path, root):
			case isSidecar(path):
			default:
				if format := choose(name); format != nil {
					files = append(files, l.file(path, format))
				}
			}
		}
	}
	visit(root, "")
	return slices.DeleteFunc(files, func(f *history.File) bool { return f == nil }), measured
}

// leadsInto is true of a link such as "latest", whose target is read under its own name.
func leadsInto(link, dir string) bool {
	target, err := filepath.EvalSymlinks(link)
	dir, _ = filepath.EvalSymlinks(dir)
	return err == nil && memory.IsBelow(dir, target)
}

func (l *lister) measure(dir string) (bytes int64) {
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, _ error) error { // a size may fall short
		if entry != nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				bytes += info.Size()
			}
		}
		return l.ctx.Err()
	})
	return bytes
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
