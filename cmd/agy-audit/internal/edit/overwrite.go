package edit

import (
	"cmp"
	"errors"
	"io"
	"os"
	"syscall"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"agy-audit/internal/copies"
)

// WithoutBackup runs work that must leave no copy behind, and so cannot be undone. run changes only the given
// files, through Patch, Replace and MaskDatabase, so each is whole at any time. If it is killed, the next run
// deletes its draft, and says how to finish. Until then Entries shows it as interrupted.
func (j *Journal) WithoutBackup(work Work, files []copies.File, run func() error) error {
	e := &Entry{Work: work, NoBackup: true}
	for _, file := range files {
		e.Steps = append(e.Steps, Step{Path: Path(file.Path), IsDatabase: file.Form == copies.Database})
	}
	if err := j.begin(e); err != nil {
		return err
	}
	if err := run(); err != nil {
		return err
	}
	err := j.retire(e, Final)
	if err == nil {
		j.prune()
	}
	return err
}

// finishMasking settles interrupted work that has no backup.
func (j *Journal) finishMasking(e *Entry) error {
	for _, step := range e.Steps {
		if !step.IsDatabase {
			continue
		}
		if err := finishDatabase(string(step.Path)); IsDiskFault(err) {
			return err
		}
	}
	return j.retire(e, Final)
}

// IsDiskFault says whether an error is the disk's, and so would meet the next file too.
func IsDiskFault(err error) bool {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return primaryCode(failure) == codes.SQLITE_FULL || primaryCode(failure) == codes.SQLITE_IOERR
	}
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EIO)
}

// Patch changes a file where it lies, each patch in one write, so an agent that appends to it loses nothing.
// Its size, mode and date stay. plan is asked again if the file changes while it is read.
func (*Journal) Patch(path string, plan func() ([]copies.Patch, error)) error {
	const attempts = 5
	for range attempts {
		before, err := os.Stat(path)
		if err != nil {
			return err
		}
		patches, err := plan()
		if err != nil {
			return err
		}
		if isUnchanged(path, before) {
			return patch(path, patches, before)
		}
	}
	return ErrInUse
}

func isUnchanged(path string, before os.FileInfo) bool {
	now, err := os.Stat(path)
	return err == nil && os.SameFile(before, now) && now.Size() == before.Size() && now.ModTime().Equal(before.ModTime())
}

func patch(path string, patches []copies.Patch, before os.FileInfo) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	for i := 0; i < len(patches) && err == nil; i++ {
		err = change(func() error {
			_, err := file.WriteAt(patches[i].Bytes, patches[i].Offset)
			setDate(path, before.ModTime()) // each time, or a kill would lose it
			return err
		})
	}
	return cmp.Or(err, Sync(file), file.Close())
}

// Replace streams new content beside a file and renames it over it, unless the file has changed meanwhile. Its mode, owner and date stay.
func (*Journal) Replace(path string, write func(io.Writer) error) error {
	before, err := os.Lstat(path)
	if err != nil {
		return err
	}
	return put(path, func(w io.Writer) error {
		if err := write(w); err != nil || isUnchanged(path, before) {
			return err
		}
		return ErrInUse
	}, Snapshot{Modified: before.ModTime()})
}
