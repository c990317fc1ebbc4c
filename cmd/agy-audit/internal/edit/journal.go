package edit

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"agy-audit/internal/text"
)

// The journal's bounds. They spare the newest entry and the trash.
const (
	mostEntries = 50
	mostBytes   = 64 << 20
)

// lockPatience is how long a run waits for another to end.
const lockPatience = time.Minute

// Journal is the right to write. One run at a time has it.
type Journal struct {
	// Entries are oldest first.
	Entries []*Entry
	// Recovered is true if Open took back or finished the work of an interrupted run.
	Recovered bool

	dir  string
	lock *flock.Flock
	now  time.Time
	// progress is that of the undo under way.
	progress func(done, total int64)
}

// Open locks the journal of a home folder, and settles what an interrupted run left. It tells notify of that, and of a wait.
func Open(ctx context.Context, home string, now time.Time, notify func(string)) (*Journal, error) {
	j := &Journal{dir: stateDir(home), now: now}
	j.lock = flock.New(filepath.Join(j.dir, "lock"))
	err := j.acquire(ctx, notify)
	if err == nil {
		j.Entries, err = Entries(home)
	}
	if err == nil {
		err = j.settle(notify)
	}
	if err != nil {
		j.Close()
		return nil, err
	}
	return j, nil
}

// Close lets the next run in.
func (j *Journal) Close() { _ = j.lock.Close() }

func (j *Journal) acquire(ctx context.Context, notify func(string)) error {
	for _, name := range []string{"journal", "trash"} {
		dir := filepath.Join(j.dir, name)
		if err := cmp.Or(os.MkdirAll(dir, privateFolder), os.Chmod(dir, privateFolder)); err != nil {
			return fmt.Errorf("cannot keep a journal, so nothing was changed: %w", err)
		}
	}
	locked, err := j.lock.TryLock()
	if locked || err != nil {
		return err
	}
	notify("waiting for another run that is changing files")
	ctx, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	if _, err := j.lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return fmt.Errorf("another run holds %s: try again when it has ended", j.lock.Path())
	}
	return nil
}

// settle takes back each interrupted entry, which also finishes an interrupted undo.
func (j *Journal) settle(notify func(string)) error {
	for _, e := range slices.Backward(j.Entries) {
		if !e.Interrupted() {
			continue
		}
		what := fmt.Sprintf("an interrupted %q (%s)", e.Command, e.Summary)
		message := "took back " + what
		if e.NoBackup {
			message = fmt.Sprintf("%s left each file whole: finish it with \"agy-audit %s --write\"", what, text.CommandLine(append([]string{e.Command}, e.Arguments...)...))
		} else if e.State == Undoing {
			message = fmt.Sprintf("finished an interrupted \"undo\" of %q (%s)", e.Command, e.Summary)
		}
		left, err := j.takeBack(e)
		if err != nil {
			return fmt.Errorf("cannot take back %s: %w", what, err)
		}
		if len(left) > 0 {
			message += fmt.Sprintf(", but for what has changed since: %s. The earlier text is in %s", someOf(left), e.Archive)
		}
		j.Recovered = true
		notify(message)
	}
	return nil
}

// begin records an entry before anything else is written, so that no archive or draft is ever without an owner.
func (j *Journal) begin(e *Entry) error {
	e.Version, e.Time, e.State = formatVersion, j.now, Writing
	for _, folder := range []string{"journal", "trash"} {
		files, _ := os.ReadDir(filepath.Join(j.dir, folder))
		for _, file := range files {
			number, _, _ := strings.Cut(file.Name(), ".")
			id, _ := strconv.Atoi(number)
			e.ID = max(e.ID, id)
		}
	}
	e.ID++
	e.placeArchive(j.dir)
	if err := j.save(e); err != nil {
		return fmt.Errorf("cannot keep a journal, so nothing was changed: %w", err)
	}
	j.Entries = append(j.Entries, e)
	return nil
}

// end completes an entry, or takes it back if its work has failed.
func (j *Journal) end(e *Entry, failure error) (*Entry, error) {
	if failure == nil {
		e.State = Done
		if failure = j.save(e); failure == nil {
			j.prune()
			return e, nil
		}
	}
	e.State = Writing
	switch left, err := j.takeBack(e); {
	case err != nil:
		return nil, fmt.Errorf("%w\nThe next run with --write takes back what was written", failure)
	case len(left) > 0:
		return nil, fmt.Errorf("%w\nAll was taken back but %s, whose earlier text is in %s", failure, someOf(left), e.Archive)
	}
	return nil, fmt.Errorf("%w\nNothing was changed", failure)
}

func (j *Journal) save(e *Entry) error {
	data, err := json.MarshalIndent(e, "", " ")
	if err != nil {
		return err
	}
	path := recordPath(j.dir, e.ID)
	err = put(path, contentOf(data), Snapshot{Mode: privateFile})
	syncFolder(filepath.Dir(path))
	return err
}

// Forget deletes an entry's copies for good, so that it can no longer be undone.
func (j *Journal) Forget(e *Entry) error { return j.retire(e, Final) }

// retire leaves only an entry's line in the list. If it is stopped halfway, prune deletes the archive.
func (j *Journal) retire(e *Entry, state State) error {
	retired := *e
	retired.State, retired.Steps, retired.Folders = state, nil, nil
	if err := j.save(&retired); err != nil {
		// A full disk has no room for the record until the archive is gone.
		if remove(e.Archive) != nil || j.save(&retired) != nil {
			return err
		}
	}
	*e = retired
	return remove(e.Archive)
}

// prune drops the oldest entries that are beyond the bounds. What it cannot drop waits for the next time.
func (j *Journal) prune() {
	count, size := 0, int64(0)
	for _, e := range slices.Backward(j.Entries) {
		if e.State == Undone || e.State == Final {
			_ = remove(e.Archive)
		} else if e.Trash || e.Interrupted() {
			continue
		}
		if info, err := os.Stat(e.Archive); err == nil {
			size += info.Size()
		}
		if count++; count > mostEntries || count > 1 && size > mostBytes {
			if errors.Join(remove(e.Archive), remove(recordPath(j.dir, e.ID))) == nil {
				e.State = Final
			}
		}
	}
}
