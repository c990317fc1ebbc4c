package edit

import (
	"cmp"
	"fmt"
	"io"
	"os"
)

// WithoutBackup runs work that must leave no copy behind, and so cannot be undone. run changes only the given
// files, through Patch and Replace, so each is whole at any time. If it is killed, the next run
// deletes its draft, and says how to finish. Until then Entries shows it as interrupted.
func (j *Journal) WithoutBackup(work Work, paths []string, run func() error) error {
	e := &Entry{Work: work, NoBackup: true}
	for _, path := range paths {
		e.Steps = append(e.Steps, Step{Path: Path(path)})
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

// Patch is bytes to lay over as many others.
type Patch struct {
	Offset int64
	Bytes  []byte
}

// Patch changes a file where it lies, each patch in one write. Its size, mode and date stay.
func (*Journal) Patch(path string, patches []Patch) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	for _, patch := range patches {
		if patch.Offset+int64(len(patch.Bytes)) > info.Size() {
			err = fmt.Errorf("cannot change %s: %w", path, ErrChanged)
		} else {
			err = change(func() error {
				_, err := file.WriteAt(patch.Bytes, patch.Offset)
				return err
			})
		}
		if err != nil {
			break
		}
	}
	err = cmp.Or(err, file.Sync(), file.Close())
	setDate(path, info.ModTime())
	return err
}

// Replace streams new content beside a file and renames it over it. Its mode, owner and date stay.
func (*Journal) Replace(path string, write func(io.Writer) error) error {
	info, err := os.Lstat(path)
	if err != nil {
		return err
	}
	return put(path, write, Snapshot{Modified: info.ModTime()})
}
