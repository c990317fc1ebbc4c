package edit

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"agy-audit/internal/textfile"
	"agy-audit/scanner/facts"
)

// ErrChanged means that a file is no longer the one that was scanned.
var ErrChanged = errors.New("it has changed since the scan")

// largestText is the most that a scan reads of a file.
const largestText = 4 << 20

// Draft is changes that have not been written. Its methods return a new one, so that a change can be tried and dropped.
type Draft []File

// File is all that a draft does to one file.
type File struct {
	Write
	// Name is its path as reports show it, and OldName the same before the draft.
	Name, OldName     string
	masked, oldMasked string
}

// Open takes a file from a scan that saw this draft.
func (d Draft) Open(file facts.File) (*Text, error) {
	if file.Kind == facts.KindProposal || file.Scope == facts.ScopeHistory {
		return nil, errors.New("conversations and proposals are never changed")
	} else if file.Problem != nil {
		return nil, errors.New(file.Problem.Detail)
	}
	t, err := d.OpenPath(file.Path, file.Disk, func(string) string { return file.Text })
	if t != nil && (t.file.After == nil || sha256.Sum256(t.file.After) != file.Digest) {
		return nil, ErrChanged
	}
	return t, err
}

// OpenPath takes a file that no scan has read, and that need not exist. mask hides the secrets in its text.
func (d Draft) OpenPath(name, disk string, mask func(string) string) (*Text, error) {
	file := File{Write: Write{Path: disk}, Name: name, OldName: name}
	if at := d.index(disk); at >= 0 {
		file = d[at]
	} else if err := file.read(mask); err != nil {
		return nil, textfile.Cause(err)
	}
	onDisk, err := decode(file.After)
	if err != nil {
		return nil, err
	}
	t := &Text{file: file, masked: strings.Split(file.masked, "\n"), onDisk: onDisk}
	if len(t.masked) != len(onDisk.lines) {
		return t, errors.New("its lines cannot be told apart as the scan did: edit it by hand")
	}
	return t, CanWrite(disk)
}

func (f *File) read(mask func(string) string) error {
	info, err := os.Lstat(f.Path)
	switch {
	case isAbsent(err):
		return nil
	case err != nil:
		return err
	case !info.Mode().IsRegular() || info.Size() > largestText:
		return errors.New("it is not a regular file of at most 4 MiB")
	}
	if f.Before, err = os.ReadFile(f.Path); err != nil {
		return err
	}
	text, err := textfile.Decode(f.Before)
	f.masked = mask(strings.ReplaceAll(text, "\r\n", "\n"))
	f.After, f.oldMasked, f.Mode = f.Before, f.masked, info.Mode()
	return err
}

func (d Draft) index(disk string) int {
	return slices.IndexFunc(d, func(f File) bool { return f.Path == disk })
}

// With returns the draft with the texts as they stand.
func (d Draft) With(texts ...*Text) (_ Draft, err error) {
	d = slices.Clone(d)
	for _, t := range texts {
		t.settle()
		file := t.file
		if file.After, err = t.onDisk.encode(); err != nil {
			return nil, err
		}
		file.masked = strings.Join(t.masked, "\n")
		d = d.put(file.Path, file)
	}
	return d, nil
}

func (d Draft) put(disk string, file File) Draft {
	if at := d.index(disk); at >= 0 {
		d[at] = file
		return d
	}
	return append(d, file)
}

// Without returns the draft with a file removed.
func (d Draft) Without(t *Text) Draft {
	file := t.file
	file.Write, file.Name, file.masked = Write{Path: cmp.Or(file.From, file.Path), Before: file.Before}, file.OldName, ""
	return slices.Clone(d).put(t.file.Path, file)
}

// Renaming returns the draft with a text as it stands, under a name that is free.
func (d Draft) Renaming(t *Text, name, disk string) (Draft, error) {
	if has(Path(disk), Path(t.file.Path)) || d.index(disk) >= 0 {
		return nil, fmt.Errorf("%s is there already", name)
	}
	d, err := d.With(t)
	if err != nil {
		return nil, err
	}
	file := &d[d.index(t.file.Path)]
	if file.Before != nil {
		file.From = cmp.Or(file.From, file.Path)
	}
	file.Name, file.Path = name, disk
	return d, CanWrite(disk)
}

// Overlay is the draft as a scan takes it.
func (d Draft) Overlay() map[string][]byte {
	overlay := map[string][]byte{}
	for _, file := range d {
		if overlay[file.Path] = file.After; file.From != "" {
			overlay[file.From] = nil
		}
	}
	return overlay
}

// Changed returns the files that differ from those on disk.
func (d Draft) Changed() Draft {
	return slices.DeleteFunc(slices.Clone(d), func(f File) bool {
		return f.From == "" && (f.Before == nil) == (f.After == nil) && bytes.Equal(f.Before, f.After)
	})
}

// Writes is the draft as the journal takes it. Two names of one file get the same text, and one write serves both.
func (d Draft) Writes() (writes []Write, err error) {
	var linked []File
	for _, file := range d.Changed() {
		twin := slices.IndexFunc(linked, func(other File) bool { return sameFile(other, file) })
		switch {
		case twin < 0 && file.Before != nil && file.After != nil:
			linked = append(linked, file)
		case twin < 0 || file.After == nil:
		case file.From == "" && bytes.Equal(linked[twin].After, file.After):
			continue
		default:
			return nil, fmt.Errorf("%s and %s are hard links to one file, and need different changes: fix each by its name", linked[twin].OldName, file.OldName)
		}
		writes = append(writes, file.Write)
	}
	return writes, nil
}

func sameFile(a, b File) bool {
	if a.Before == nil || !bytes.Equal(a.Before, b.Before) {
		return false
	}
	first, err := os.Lstat(cmp.Or(a.From, a.Path))
	second, otherErr := os.Lstat(cmp.Or(b.From, b.Path))
	return err == nil && otherErr == nil && os.SameFile(first, second)
}
