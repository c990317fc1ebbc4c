package edit

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Write is what is to become of one regular file. Paths are absolute, with their links resolved.
type Write struct {
	Path string
	// From is the file's present name, if it is to be renamed to Path.
	From string
	// Before is what the file holds now, or nil if there is none. After is nil to remove it.
	Before, After []byte
	// Mode is that of a new file. The default is 0644.
	Mode fs.FileMode
}

// Apply makes all the writes, in order, or none. No two may name the same file.
func (j *Journal) Apply(work Work, writes []Write) (*Entry, error) {
	e, steps := &Entry{Work: work}, make([]Step, len(writes))
	for i, w := range writes {
		before, err := w.check()
		if err != nil {
			return nil, err
		}
		steps[i] = Step{Path: Path(w.Path), From: Path(w.From), Before: before, After: snapshotOf(w.After, cmp.Or(w.Mode, 0o644))}
		e.Folders = append(e.Folders, missingFolders(filepath.Dir(w.Path), e.Folders)...)
	}
	if err := j.begin(e); err != nil {
		return nil, err
	}
	err := j.pack(e, func(p packer) (_ []Step, err error) {
		for i, step := range steps {
			if step.Before != nil {
				err = cmp.Or(err, p.add("before/", step.Path, step.Before, bytes.NewReader(writes[i].Before)))
			}
			if step.Before != nil && step.After != nil { // to know a torn overwrite from a later edit
				err = cmp.Or(err, p.add("after/", step.Path, step.After, bytes.NewReader(writes[i].After)))
			}
		}
		return steps, err
	}, noProgress)
	for i := 0; i < len(writes) && err == nil; i++ {
		if _, err = writes[i].check(); err != nil {
			e.Steps = e.Steps[:i]
		} else {
			err = writes[i].make()
		}
	}
	return j.end(e, err)
}

// check returns the file as it is, unless that is not as the write expects.
func (w Write) check() (*Snapshot, error) {
	path := cmp.Or(w.From, w.Path)
	now, err := look(Path(path))
	switch {
	case err != nil:
		return nil, err
	case w.From != "" && has(Path(w.Path), Path(w.From)), w.Before == nil && now != nil:
		return nil, fmt.Errorf("cannot make %s: %w", w.Path, fs.ErrExist)
	case !same(now, snapshotOf(w.Before, 0)):
		return nil, fmt.Errorf("cannot change %s: %w", path, ErrChanged)
	}
	return now, nil
}

func (w Write) make() error {
	if w.After == nil {
		return remove(w.Path)
	}
	if err := makeFolder(filepath.Dir(w.Path), 0o755); err != nil {
		return err
	}
	if w.From != "" {
		if err := change(func() error { return os.Rename(w.From, w.Path) }); err != nil || bytes.Equal(w.Before, w.After) {
			return err
		}
	}
	return put(w.Path, contentOf(w.After), Snapshot{Mode: cmp.Or(w.Mode, 0o644)})
}

// missingFolders lists what must be made for dir to exist, from the top, but for those that are known.
func missingFolders(dir string, known []Path) []Path {
	if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) || dir == filepath.Dir(dir) || slices.Contains(known, Path(dir)) {
		return nil
	}
	return append(missingFolders(filepath.Dir(dir), known), Path(dir))
}
