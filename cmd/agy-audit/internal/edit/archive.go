package edit

import (
	"archive/tar"
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/zstd"

	"agy-audit/internal/textfile"
)

// packer writes the copies of an entry.
type packer struct{ *tar.Writer }

// pack writes an entry's archive, reads it back to check each copy, and only then records the steps.
func (j *Journal) pack(e *Entry, fill func(packer) ([]Step, error), progress func(int64) error) error {
	var steps []Step
	err := create(e.Archive, func(w io.Writer) (err error) {
		buffer := bufio.NewWriterSize(w, 1<<20)
		out, finish := io.Writer(buffer), func() error { return nil }
		if e.Trash {
			compressor, _ := zstd.NewWriter(buffer, zstd.WithEncoderConcurrency(2)) // only a bad option fails
			out, finish = compressor, compressor.Close
		}
		p := packer{tar.NewWriter(out)}
		steps, err = fill(p)
		return cmp.Or(err, p.Close(), finish(), buffer.Flush())
	})
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", e.Archive, err)
	}
	packed := *e
	packed.Steps = steps
	syncFolder(filepath.Dir(e.Archive))
	if err := packed.verify(progress); err != nil {
		return err
	}
	e.Steps = steps
	return j.save(e)
}

// add copies a file into the archive, under a name from which tar can restore it too, and completes its snapshot.
func (p packer) add(prefix string, path Path, s *Snapshot, r io.Reader) (err error) {
	s.Copy = prefix + strings.TrimLeft(filepath.ToSlash(strings.Replace(string(path), `:\`, `\`, 1)), "/")
	header := &tar.Header{Name: s.Copy, Size: s.Size, Mode: int64(s.Mode.Perm()), ModTime: s.Modified, Linkname: string(s.Link)}
	if s.Mode.IsDir() {
		header.Typeflag = tar.TypeDir
	} else if s.Link != "" {
		header.Typeflag = tar.TypeSymlink
	}
	if err := p.WriteHeader(header); err != nil || !s.Mode.IsRegular() {
		return err
	}
	rest := &io.LimitedReader{R: r, N: s.Size} // a file that grows is noticed before it is removed
	if s.SHA256, err = copyAndSum(p, rest); err == nil && rest.N > 0 {
		return fmt.Errorf("%s shrank while it was read", path)
	}
	return err
}

// EachCopy streams the regular files of an entry's archive, each with the step that it belongs to.
// s is that step's Before or After.
func (e *Entry) EachCopy(visit func(step Step, s *Snapshot, r io.Reader) error) error {
	type place struct {
		step Step
		s    *Snapshot
	}
	due := map[string]place{}
	for _, step := range e.Steps {
		for _, s := range []*Snapshot{step.Before, step.After} {
			if s != nil && s.Copy != "" && s.Mode.IsRegular() {
				due[s.Copy] = place{step, s}
			}
		}
	}
	if len(due) == 0 {
		return nil
	}
	file, err := os.Open(e.Archive)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", e.Archive, textfile.Cause(err))
	}
	defer file.Close()
	in := io.Reader(bufio.NewReader(file))
	if e.Trash {
		decompressor, _ := zstd.NewReader(in, zstd.WithDecoderConcurrency(1)) // only a bad option fails
		defer decompressor.Close()
		in = decompressor
	}
	for archive := tar.NewReader(in); len(due) > 0; {
		header, err := archive.Next()
		if err != nil {
			return fmt.Errorf("%s is damaged: %w", e.Archive, err)
		}
		if at, found := due[header.Name]; found {
			delete(due, header.Name)
			if err := visit(at.step, at.s, archive); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e *Entry) verify(progress func(int64) error) error {
	return e.EachCopy(func(step Step, s *Snapshot, r io.Reader) error {
		return cmp.Or(e.checked(step, s, r)(io.Discard), progress(s.Size))
	})
}

// checked is a copy as content, which fails unless it has the recorded digest.
func (e *Entry) checked(step Step, s *Snapshot, r io.Reader) content {
	return func(w io.Writer) error {
		sum, err := copyAndSum(w, r)
		if err == nil && sum != s.SHA256 {
			return fmt.Errorf("the copy of %s in %s is damaged", step.Path, e.Archive)
		}
		return err
	}
}

func noProgress(int64) error { return nil }
