package edit

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Trash packs files, links and whole folders into a compressed archive, verifies it, and only then removes them.
// It follows no link, and takes all or none. progress, unless nil, hears of the bytes packed and then of those verified.
func (j *Journal) Trash(ctx context.Context, work Work, paths []string, progress func(done, total int64)) (*Entry, error) {
	steps, total, err := listForTrash(paths)
	if err != nil {
		return nil, err
	}
	done := int64(0)
	advance := func(bytes int64) error {
		if done += bytes; progress != nil {
			progress(done, 2*total)
		}
		return ctx.Err()
	}
	e := &Entry{Work: work, Trash: true}
	if err := j.begin(e); err != nil {
		return nil, err
	}
	err = j.pack(e, func(p packer) ([]Step, error) {
		for _, step := range steps {
			if err := cmp.Or(p.addFromDisk(step), advance(step.Before.Size)); err != nil {
				return nil, err
			}
		}
		return steps, nil
	}, advance)
	for i := 0; i < len(steps) && err == nil; i++ {
		if err = discard(steps[i]); err != nil {
			e.Steps = e.Steps[:i]
		}
	}
	return j.end(e, err)
}

// InTrash says whether the entry's archive lies in the trash.
func (e *Entry) InTrash() bool { return e.Trash && e.State == Done }

// listForTrash gives a step for all that is at or below the paths, each folder after what it holds.
func listForTrash(paths []string) (steps []Step, bytes int64, err error) {
	seen := map[string]bool{}
	for _, root := range paths {
		err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || seen[path] {
				return err
			}
			s, err := describe(Path(path))
			if s != nil && s.Mode.Type()&^(fs.ModeDir|fs.ModeSymlink) == 0 { // a socket or a pipe stays, and so does its folder
				seen[path], bytes, steps = true, bytes+s.Size, append(steps, Step{Path: Path(path), Before: s})
			}
			return err
		})
		if err != nil {
			return nil, 0, err
		}
	}
	slices.SortFunc(steps, func(a, b Step) int { return cmp.Compare(b.Path, a.Path) })
	return steps, bytes, nil
}

func (p packer) addFromDisk(step Step) error {
	if !step.Before.Mode.IsRegular() {
		return p.add("", step.Path, step.Before, nil)
	}
	file, err := os.Open(string(step.Path))
	if err != nil {
		return err
	}
	defer file.Close()
	return p.add("", step.Path, step.Before, file)
}

// discard removes what was packed, unless it has been written to since.
func discard(step Step) error {
	if step.Before.Mode.IsDir() {
		return removeIfEmpty(string(step.Path))
	}
	now, err := describe(step.Path)
	if err != nil {
		return err
	}
	if now != nil && (now.Size != step.Before.Size || !now.Modified.Equal(step.Before.Modified)) {
		return fmt.Errorf("cannot remove %s: %w", step.Path, ErrChanged)
	}
	return remove(string(step.Path))
}
