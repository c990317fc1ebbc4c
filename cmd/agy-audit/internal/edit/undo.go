package edit

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
)

// reversal is what it takes to undo an entry, as the disk stands.
type reversal struct {
	// restore holds the files whose content must go back, and renamed those whose name must.
	restore map[Path]bool
	renamed []Step
	// changed names the files that are neither as the entry found them nor as it left them.
	changed []string
}

// CanUndo says why an entry cannot be undone now, if it cannot. It changes nothing.
func (e *Entry) CanUndo() error {
	switch {
	case e.State == Undone:
		return errors.New("it has been undone already")
	case e.State == Final || e.NoBackup:
		return errors.New("no copy of its files is kept")
	}
	r, err := e.reversal()
	if err == nil && len(r.changed) > 0 {
		return fmt.Errorf("that would overwrite later changes to %s\nThe earlier text is in %s", someOf(r.changed), e.Archive)
	}
	return err
}

// Undo gives each file of an entry its earlier name, bytes, mode and date, or changes nothing.
// progress, unless nil, hears of the bytes restored.
func (j *Journal) Undo(e *Entry, progress func(done, total int64)) error {
	if err := e.CanUndo(); err != nil {
		return err
	}
	if err := e.verify(noProgress); err != nil {
		return err
	}
	e.State, j.progress = Undoing, progress
	if err := j.save(e); err != nil {
		e.State = Done
		return err
	}
	left, err := j.takeBack(e)
	if err != nil {
		return fmt.Errorf("%w\nThe next run with --write finishes the work", err)
	} else if len(left) > 0 {
		return fmt.Errorf("%s changed meanwhile, and stayed", someOf(left))
	}
	return nil
}

func (e *Entry) reversal() (reversal, error) {
	r := reversal{restore: map[Path]bool{}}
	for _, step := range e.Steps {
		if step.From != "" {
			moved, back := has(step.Path, step.From), has(step.From, step.Path)
			if moved == back {
				r.changed = append(r.changed, string(step.From))
			}
			if back || !moved {
				continue
			}
		}
		now, err := look(step.Path)
		switch {
		case err != nil:
			return r, err
		case same(now, step.Before):
		case same(now, step.After) || e.Interrupted() && e.isTorn(step):
			r.restore[step.Path] = true
		default:
			r.changed = append(r.changed, string(step.Path))
			continue
		}
		if step.From != "" {
			r.renamed = append(r.renamed, step)
		}
	}
	return r, nil
}

// isTorn says whether a file is what an interrupted overwrite leaves: each byte is from its old text or its new.
func (e *Entry) isTorn(step Step) bool {
	if step.Before == nil || step.After == nil {
		return false
	}
	var texts [][]byte
	one := Entry{Archive: e.Archive, Steps: []Step{step}}
	err := one.EachCopy(func(_ Step, _ *Snapshot, r io.Reader) error {
		text, err := io.ReadAll(r)
		texts = append(texts, text)
		return err
	})
	now, readErr := os.ReadFile(string(step.Path))
	if err != nil || readErr != nil || int64(len(now)) < min(step.Before.Size, step.After.Size) {
		return false
	}
	for i, b := range now {
		if !slices.ContainsFunc(texts, func(text []byte) bool { return i < len(text) && text[i] == b }) {
			return false
		}
	}
	return true
}

// takeBack reverses as much of an entry as was made, and may be repeated. It leaves the
// files that have changed since, and returns them. The entry then keeps its copies.
func (j *Journal) takeBack(e *Entry) (left []string, err error) {
	for _, step := range e.Steps {
		if err := remove(filepath.Join(filepath.Dir(string(step.Path)), draftName)); err != nil {
			return nil, err
		}
	}
	if e.NoBackup {
		return nil, j.finishMasking(e)
	}
	r, err := e.reversal()
	if err != nil {
		return nil, err
	}
	if err := j.restoreFiles(e, r); err != nil {
		return nil, err
	}
	if err := e.restoreNames(r); err != nil {
		return nil, err
	}
	if len(r.changed) > 0 {
		e.State = Done
		return r.changed, j.save(e)
	}
	return nil, j.retire(e, Undone)
}

func (j *Journal) restoreFiles(e *Entry, r reversal) error {
	due, done, total := Entry{Archive: e.Archive, Trash: e.Trash}, int64(0), int64(0)
	for _, step := range e.Steps {
		if r.restore[step.Path] && step.Before != nil {
			due.Steps, total = append(due.Steps, Step{Path: step.Path, Before: step.Before}), total+step.Before.Size
		}
	}
	return due.EachCopy(func(step Step, s *Snapshot, copied io.Reader) error {
		if err := makeFolder(filepath.Dir(string(step.Path)), privateFolder); err != nil {
			return err
		}
		if done += s.Size; j.progress != nil {
			j.progress(done, total)
		}
		return put(string(step.Path), e.checked(step, s, copied), *s)
	})
}

// restoreNames does what needs no copy. It comes last, so that a file's text is back before its new home goes.
func (e *Entry) restoreNames(r reversal) error {
	for _, step := range r.renamed {
		if err := cmp.Or(makeFolder(filepath.Dir(string(step.From)), 0o755), change(func() error { return os.Rename(string(step.Path), string(step.From)) })); err != nil {
			return err
		}
	}
	for _, step := range e.Steps {
		var err error
		switch path, was := string(step.Path), step.Before; {
		case was != nil && was.Mode.IsDir():
			if err = makeFolder(path, privateFolder); err == nil {
				_ = os.Chmod(path, was.Mode)
				setDate(path, was.Modified)
			}
		case !r.restore[step.Path]:
		case was == nil:
			err = remove(path)
		case was.Link != "":
			err = cmp.Or(makeFolder(filepath.Dir(path), privateFolder), change(func() error { return os.Symlink(string(was.Link), path) }))
		}
		if err != nil {
			return err
		}
	}
	for _, dir := range slices.Backward(e.Folders) {
		if err := removeIfEmpty(string(dir)); err != nil {
			return err
		}
	}
	return nil
}
