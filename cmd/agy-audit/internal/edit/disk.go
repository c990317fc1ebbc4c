package edit

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"agy-audit/internal/text"
	"agy-audit/internal/textfile"
)

const (
	privateFile   fs.FileMode = 0o600
	privateFolder fs.FileMode = 0o700
	// draftName is that of a file's next content, beside it. Under the lock there is one at a time.
	draftName = ".agy-audit-draft.tmp"
)

// BeforeWrite is asked before each change to the disk. Tests replace it to fail, or to stop dead, at every one.
// For that to be like a kill, no function here cleans up in a deferred call.
var BeforeWrite = func() error { return nil }

// Sync waits until a file is on the disk. Tests replace it, since none of them cuts the power.
var Sync = (*os.File).Sync

// change carries out changes to the disk in turn, up to the first that fails.
func change(steps ...func() error) error {
	for _, step := range steps {
		if err := BeforeWrite(); err != nil {
			return err
		}
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// content writes what a file is to hold.
type content func(io.Writer) error

func contentOf(data []byte) content {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// put makes path a whole file in one step. One that is there keeps its mode and owner, and a
// new one gets like's mode. Either gets like's date, if it has one.
func put(path string, write content, like Snapshot) error {
	draft, replaceable := filepath.Join(filepath.Dir(path), draftName), true
	err := cmp.Or(remove(draft), create(draft, write))
	if info, statErr := os.Lstat(path); err == nil && statErr == nil {
		like.Mode, replaceable = info.Mode(), canStandIn(draft, path, info)
	}
	switch {
	case err != nil:
	case replaceable:
		_ = os.Chmod(draft, like.Mode) // some file systems have no modes
		setDate(draft, like.Modified)
		err = change(func() error { return os.Rename(draft, path) })
	default:
		err = overwrite(path, draft, like.Modified)
	}
	if err = cmp.Or(err, remove(draft)); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, textfile.Cause(err))
	}
	return nil
}

// create makes a new private file, safely on disk.
func create(path string, write content) error {
	var file *os.File
	err := change(func() (err error) {
		file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, privateFile)
		return err
	}, func() error { return write(file) }, func() error { return Sync(file) })
	return cmp.Or(err, file.Close())
}

// overwrite is for a file that a rename would part from its hard links or its owner. The draft gives up its
// room on the disk first, and the one write that follows is as near to a single step as this can be.
func overwrite(path, draft string, modified time.Time) error {
	data, err := os.ReadFile(draft)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	err = change(func() error { return os.Remove(draft) }, func() error {
		if _, err := file.Write(data); err != nil {
			return err
		}
		err := file.Truncate(int64(len(data)))
		setDate(path, modified)
		return err
	}, func() error { return Sync(file) })
	return cmp.Or(err, file.Close())
}

// setDate leaves the date alone if it is zero, or the file is another's.
func setDate(path string, modified time.Time) { _ = os.Chtimes(path, time.Time{}, modified) }

// remove takes a file that is not there for removed.
func remove(path string) error {
	if _, err := os.Lstat(path); isAbsent(err) {
		return nil
	}
	return change(func() error { return os.Remove(path) })
}

// removeIfEmpty leaves a folder that has gained a file.
func removeIfEmpty(dir string) error {
	if files, err := os.ReadDir(dir); err != nil || len(files) > 0 {
		return nil //nolint:nilerr // What cannot be listed is gone, or not ours to remove.
	}
	return remove(dir)
}

func makeFolder(dir string, mode fs.FileMode) error {
	if info, err := os.Stat(dir); err == nil && info.IsDir() {
		return nil
	}
	return change(func() error { return os.MkdirAll(dir, mode) })
}

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// has goes by the exact name, since a rename may change only its case, on a disk that ignores case.
func has(path, other Path) bool {
	if _, err := os.Lstat(string(path)); err != nil || !strings.EqualFold(string(path), string(other)) {
		return err == nil
	}
	files, _ := os.ReadDir(filepath.Dir(string(path)))
	return slices.ContainsFunc(files, func(file fs.DirEntry) bool { return file.Name() == filepath.Base(string(path)) })
}

// describe is look without reading the file.
func describe(path Path) (*Snapshot, error) {
	info, err := os.Lstat(string(path))
	if isAbsent(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	s, target := &Snapshot{Mode: info.Mode(), Modified: info.ModTime()}, ""
	if s.Mode.IsRegular() {
		s.Size = info.Size()
	} else if s.Mode&fs.ModeSymlink != 0 {
		target, err = os.Readlink(string(path))
	}
	s.Link = Path(target)
	return s, err
}

// look describes what is at a path now, or returns nil. It follows no link.
func look(path Path) (*Snapshot, error) {
	s, err := describe(path)
	if s == nil || err != nil || !s.Mode.IsRegular() {
		return s, err
	}
	file, err := os.Open(string(path))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	s.SHA256, err = copyAndSum(io.Discard, file)
	return s, err
}

func snapshotOf(data []byte, mode fs.FileMode) *Snapshot {
	if data == nil {
		return nil
	}
	sum, _ := copyAndSum(io.Discard, bytes.NewReader(data))
	return &Snapshot{Mode: mode, Size: int64(len(data)), SHA256: sum}
}

func copyAndSum(w io.Writer, r io.Reader) (string, error) {
	sum := sha256.New()
	_, err := io.Copy(io.MultiWriter(w, sum), r)
	return hex.EncodeToString(sum.Sum(nil)), err
}

// same compares content, not modes or dates.
func same(a, b *Snapshot) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Mode.Type() == b.Mode.Type() && a.SHA256 == b.SHA256 && a.Link == b.Link
}

func someOf(paths []string) string {
	const named = 5
	if len(paths) > named {
		paths = append(paths[:named:named], text.Count(len(paths)-named, "other file"))
	}
	return text.List(paths)
}
