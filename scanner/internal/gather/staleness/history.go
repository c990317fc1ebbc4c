package staleness

import (
	"context"
	"iter"
	"path"
	"strconv"
	"strings"
	"time"

	"agy-audit/scanner/facts"
)

// mostCommits bounds the time spent in a very long history.
const mostCommits = 20_000

type commit struct {
	id, tree string
	time     time.Time
	// order is 0 for HEAD and grows into the past.
	order int
	// changes is empty for a merge.
	changes []change
}

func (c *commit) short() string { return c.id[:7] }
func (c *commit) date() string  { return c.time.Format(time.DateOnly) }

func (c *commit) removal() *facts.Removal {
	return &facts.Removal{State: "committed", Commit: c.short(), Date: c.date()}
}

// edit is a change with its commit.
type edit struct {
	*change
	commit *commit
}

// history is one "git log". It runs beside the rest of the scan, and a question waits only for the commits that it needs.
type history struct {
	log *process
	// arriving is nil when there is no history. Once it is closed, unread says whether older commits were left out.
	arriving chan *commit
	unread   bool
	// cut is true once a question has reached the end of a log that left out older commits.
	cut bool

	commits []*commit
	// edits holds each file's changes, newest first.
	edits map[string][]edit
	// removals holds the newest commit that deleted each file, or a file in each folder.
	removals map[string]*commit
}

func (h *history) start(ctx context.Context, root string) {
	h.log = start(ctx, root, "log", "--format=%H %T %ct", "--raw", "-z", "--root", "--no-abbrev", "--no-renames",
		"--no-color", "--no-ext-diff", "--no-textconv", "HEAD", "--")
	h.arriving = make(chan *commit, mostCommits)
	go func() {
		defer close(h.arriving)
		whole := h.log.commits(h.arriving)
		if !whole {
			h.log.stop()
		}
		h.unread = h.log.cmd.Wait() != nil || !whole
	}()
}

// commits sends those of a log, up to mostCommits, and says whether that was all.
func (p *process) commits(to chan<- *commit) bool {
	next, _ := p.field()
	for order := range mostCommits {
		header := strings.Fields(next)
		if len(header) != 3 {
			break
		}
		seconds, _ := strconv.ParseInt(header[2], 10, 64)
		c := &commit{id: header[0], tree: header[1], time: time.Unix(seconds, 0).UTC(), order: order}
		for next, _ = p.field(); strings.HasPrefix(strings.TrimLeft(next, "\n"), ":"); next, _ = p.field() {
			if change, ok := p.change(next); ok {
				c.changes = append(c.changes, change)
			}
		}
		to <- c
	}
	return next == ""
}

// close ends the log, and waits until git is gone.
func (h *history) close() {
	if h.log == nil {
		return
	}
	h.log.stop()
	for range h.arriving {
		continue
	}
}

// readCommit adds the next older commit, and says whether there was one.
func (h *history) readCommit() bool {
	if h.arriving == nil {
		return false
	}
	c, ok := <-h.arriving
	if !ok {
		h.cut = h.unread
		return false
	}
	h.add(c)
	return true
}

func (h *history) add(c *commit) {
	h.commits = append(h.commits, c)
	for i := range c.changes {
		change := &c.changes[i]
		h.edits[change.path] = append(h.edits[change.path], edit{change, c})
		for name := change.path; change.status == 'D' && name != "." && h.removals[name] == nil; name = path.Dir(name) {
			h.removals[name] = c
		}
	}
}

func (h *history) readAll() {
	for h.readCommit() {
		continue
	}
}

// head is nil when there is no commit.
func (h *history) head() *commit {
	if len(h.commits) == 0 && !h.readCommit() {
		return nil
	}
	return h.commits[0]
}

// editsOf yields a file's changes, newest first.
func (h *history) editsOf(name string) iter.Seq[edit] {
	return func(yield func(edit) bool) {
		for i := 0; ; i++ {
			for i == len(h.edits[name]) {
				if !h.readCommit() {
					return
				}
			}
			if !yield(h.edits[name][i]) {
				return
			}
		}
	}
}
