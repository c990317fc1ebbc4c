package git

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Commit is one entry of the log. Callers share it, and must not change it.
type Commit struct {
	ID      string
	Parents []string
	// Time is the committer's, in UTC.
	Time time.Time
	// Changes pair no renames. Those of a merge are the files that differ from every parent.
	Changes []Change
}

// readAhead is how many commits git may give before anyone has asked for them.
const readAhead = 20_000

// log is read beside the rest of the scan, and a question waits only for the commits that it needs.
type log struct {
	// Once arriving is closed, err says why commits were left out.
	arriving chan *Commit
	err      error

	mutex   sync.Mutex
	commits []*Commit
	byID    map[string]*Commit
}

func (r *Repository) startLog(read func(to chan<- *Commit) error) *log {
	l := &log{arriving: make(chan *Commit, readAhead), byID: map[string]*Commit{}}
	r.logs.Go(func() {
		defer close(l.arriving)
		l.err = read(l.arriving)
	})
	return l
}

// find waits for a commit. If the log ends without it, find gives nil, and the log's error if it has one.
func (l *log) find(ctx context.Context, id string) (c *Commit, err error) {
	for more := true; more; {
		l.mutex.Lock()
		if c = l.byID[id]; c == nil {
			more, err = l.receive(ctx)
		}
		l.mutex.Unlock()
		more = more && c == nil
	}
	return c, err
}

func (l *log) receive(ctx context.Context) (more bool, err error) {
	select {
	case <-ctx.Done():
		return false, ctx.Err()
	case c, ok := <-l.arriving:
		if !ok {
			return false, l.err
		}
		l.commits, l.byID[c.ID] = append(l.commits, c), c
		return true, nil
	}
}

// all waits for the end of the log. With an error, it returns the commits that could be read.
func (l *log) all(ctx context.Context) ([]*Commit, error) {
	_, err := l.find(ctx, "")
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return l.commits, err
}

// readBranches sends the commits of HEAD and of all branches and tags.
func (r *Repository) readBranches(to chan<- *Commit) error {
	head, err := r.Head()
	if !r.Usable() {
		return err
	}
	if errors.Is(err, ErrNoCommits) {
		err = nil // Other branches may have some.
	}
	tips := append(strings.Fields(head), "--branches", "--remotes", "--tags")
	sent, logErr := r.readLog(tips, to)
	if logErr != nil && sent == 0 { // One broken ref must not hide the other branches.
		_, _ = r.readLog(append([]string{"--ignore-missing"}, tips...), to)
	}
	return cmp.Or(err, logErr)
}

// readLog has rev-list name the commits that lead to the tips, and diff-tree give their changes.
// That takes a third more CPU than "git log", but on two cores, and no setting can bend it.
func (r *Repository) readLog(tips []string, to chan<- *Commit) (sent int, err error) {
	list, err := start(r.ctx, r.root, slices.Concat([]string{"rev-list", "--timestamp", "--parents"}, tips, []string{"--"})...)
	if err != nil {
		return 0, err
	}
	diff, err := start(r.ctx, r.root, slices.Concat([]string{"diff-tree", "--stdin", "--always", "--root", "-c", "--no-renames"}, diffOptions)...)
	if err != nil {
		list.stop()
		return 0, err
	}
	asked, listed := make(chan *Commit, mostAsked), make(chan error, 1)
	go func() { listed <- relay(list, diff.in, asked) }()
	err = parseLog(diff.out, asked, func(c *Commit) bool {
		select {
		case to <- c:
			sent++
			return true
		case <-r.ctx.Done():
			return false
		}
	})
	diff.stop()
	for range asked { // so that relay can end
		continue
	}
	listErr := <-listed
	switch {
	case r.ctx.Err() != nil:
		return sent, r.ctx.Err()
	case err != nil:
		return sent, r.lost(err)
	case listErr != nil: // Even a partial clone has all its refs and commits.
		return sent, fmt.Errorf("%w: %w", ErrDamaged, listErr)
	}
	return sent, nil
}

const endOfLog = "end\n"

// mostAsked is how far relay may run ahead. It must exceed the commits that the buffers on the way can hold back.
const mostAsked = 4096

// relay reads rev-list's lines of "time commit parents", and asks diff-tree for each commit's changes.
// So nothing in the log is taken from a commit's text, which git would recode.
func relay(list *process, to io.WriteCloser, asked chan<- *Commit) error {
	defer close(asked)
	defer to.Close()
	buffer := bufio.NewWriter(to)
	for {
		line, err := list.out.ReadString('\n')
		fields := strings.Fields(line)
		if err != nil || len(fields) < 2 {
			_, _ = buffer.WriteString(endOfLog) // diff-tree echoes it
			_ = buffer.Flush()                  // If diff-tree has died, its reader sees no end.
			return list.wait()
		}
		seconds, _ := strconv.ParseInt(fields[0], 10, 64) // Git, too, takes a garbled date for 0.
		asked <- &Commit{ID: fields[1], Parents: fields[2:], Time: time.Unix(seconds, 0).UTC()}
		if _, err := buffer.WriteString(fields[1] + "\n"); err != nil {
			list.stop()
			return nil
		}
	}
}

// parseLog reads, for each commit that was asked for, its ID and its changes, and then endOfLog.
// A commit counts only once more has come, so one that was cut short is never given.
func parseLog(out *bufio.Reader, asked <-chan *Commit, yield func(*Commit) bool) error {
	lost := errors.New("git could not compare a commit with its parent")
	for c := range asked {
		id, err := out.ReadString(0)
		if err != nil || id[:len(id)-1] != c.ID {
			return lost
		}
		if c.Changes, err = readChanges(out); err != nil {
			return err
		}
		if _, err := out.Peek(1); err != nil {
			return lost
		}
		if !yield(c) {
			return nil
		}
	}
	if line, _ := out.ReadString('\n'); line != endOfLog {
		return errFormat
	}
	return nil
}
