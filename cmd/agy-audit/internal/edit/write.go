package edit

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Write makes the change on disk, unless the file has changed since the scan.
// A symbolic link stays one, because File.Disk is its target.
func (c *Change) Write() error {
	info, err := os.Lstat(c.File.Disk)
	if err != nil {
		return ErrChanged
	}
	draft, err := writeBeside(c.File.Disk, c.content)
	if err != nil {
		return err
	}
	replaceable := canStandIn(draft, c.File.Disk, info) && os.Chmod(draft, info.Mode()) == nil
	if _, err := readUnchanged(c.File); err != nil {
		return errors.Join(err, os.Remove(draft))
	}
	if !replaceable {
		return overwrite(c.File.Disk, c.content, draft)
	}
	if err := os.Rename(draft, c.File.Disk); err != nil {
		return errors.Join(err, os.Remove(draft))
	}
	return nil
}

// writeBeside puts content in a new private file in the same folder, safely on disk.
func writeBeside(path string, content []byte) (string, error) {
	file, err := os.CreateTemp(filepath.Dir(path), ".agy-audit-*.tmp")
	if err != nil {
		return "", err
	}
	if err := fill(file, content); err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return file.Name(), nil
}

// overwrite is for a file that a rename would part from its hard links or its owner.
// It cannot be atomic, so the draft is kept until it has succeeded.
func overwrite(path string, content []byte, draft string) error {
	file, err := os.OpenFile(path, os.O_WRONLY, fs.FileMode(0))
	if err != nil {
		return errors.Join(err, os.Remove(draft))
	}
	if err := fill(file, content); err != nil {
		return fmt.Errorf("%w; its whole new text is in %s", err, draft)
	}
	return os.Remove(draft)
}

func fill(file *os.File, content []byte) error {
	_, err := file.Write(content)
	if err == nil {
		err = errors.Join(file.Truncate(int64(len(content))), file.Sync())
	}
	return errors.Join(err, file.Close())
}
