package git

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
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
// That takes a third more CPU than "git log", but on several cores, and no setting can bend it.
func (r *Repository) readLog(tips []string, to chan<- *Commit) (sent int, err error) {
	ctx, cancel := context.WithCancel(r.ctx)
	defer cancel()
	list, err := start(ctx, r.root, slices.Concat([]string{"rev-list", "--timestamp", "--parents"}, tips, []string{"--"})...)
	if err != nil {
		return 0, err
	}
	var listErr error
	batches := make(chan *batch, batchesAhead)
	go func() {
		defer close(batches)
		r.compareAll(ctx, list.out, batches)
		listErr = list.wait()
	}()
	for b := range batches { // to the last, since git is gone only then
		if err != nil {
			continue
		}
		for c := range b.compared {
			select {
			case to <- c:
				sent++
			case <-ctx.Done():
			}
		}
		if err = b.err; err != nil {
			cancel()
		}
	}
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

const (
	batchSize, batchesAhead = 256, 8
	// longHistory is the number of batches after which a second diff-tree is worth its start. One takes several times as long as rev-list.
	longHistory = 2
)

// batch is some commits that diff-tree is asked about at once. Once compared is closed, err says why some are lacking.
type batch struct {
	compared chan *Commit
	err      error
}

// compareAll sends the batches of a list in its order, as work on each begins.
func (r *Repository) compareAll(ctx context.Context, list *bufio.Reader, to chan<- *batch) {
	args := slices.Concat([]string{"diff-tree", "--stdin", "--always", "--root", "-c", "--no-renames"}, diffOptions)
	idle, started := make(chan *server, 2), 0
	defer func() {
		for range started {
			(<-idle).close()
		}
	}()
	for i := 0; ctx.Err() == nil; i++ {
		commits := readList(list)
		if len(commits) == 0 {
			return
		}
		if i == 0 || i == longHistory {
			idle <- &server{args: args}
			started++
		}
		differ, b := <-idle, &batch{compared: make(chan *Commit, len(commits))}
		go func() {
			b.err = r.compare(ctx, differ, commits, b.compared)
			close(b.compared)
			idle <- differ
		}()
		to <- b
	}
}

// readList reads a batch of rev-list's lines of "time commit parents".
// So nothing in the log is taken from a commit's text, which git would recode.
func readList(list *bufio.Reader) (commits []*Commit) {
	for len(commits) < batchSize {
		line, err := list.ReadString('\n')
		fields := strings.Fields(line)
		if err != nil || len(fields) < 2 {
			break
		}
		seconds, _ := strconv.ParseInt(fields[0], 10, 64) // Git, too, takes a garbled date for 0.
		commits = append(commits, &Commit{ID: fields[1], Parents: fields[2:], Time: time.Unix(seconds, 0).UTC()})
	}
	return commits
}

func (r *Repository) compare(ctx context.Context, differ *server, commits []*Commit, to chan<- *Commit) error {
	var lines []string
	for _, c := range commits {
		lines = append(lines, c.ID)
	}
	return differ.ask(ctx, r.root, strings.Join(append(lines, endMark), "\n"), func(out *bufio.Reader) error { return parseLog(out, commits, to) })
}

// parseLog reads, for each commit that was asked for, its ID and its changes, and then endMark.
// A commit counts only once more has come, so one that was cut short is never given.
func parseLog(out *bufio.Reader, asked []*Commit, to chan<- *Commit) error {
	lost := errors.New("git could not compare a commit with its parent")
	for _, c := range asked {
		// Git passes over a commit that it cannot read. Its answer may then end without a NUL, so do not wait for one.
		if next, _ := out.Peek(len(endMark)); string(next) == endMark {
			return lost
		}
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
		to <- c
	}
	if line, _ := out.ReadString('\n'); line != endMark+"\n" {
		return errFormat
	}
	return nil
}
