package repo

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

// history is one "git log", read only as far as the questions reach.
type history struct {
	ctx  context.Context
	root string
	log  *process
	// next is the header of the commit that has not been read yet.
	next string
	// done is true when nothing more can be read, and cut when older commits are left unread.
	done, cut bool

	commits []*commit
	// edits holds each file's changes, newest first.
	edits map[string][]edit
	// removals holds the newest commit that deleted each file, or a file in each folder.
	removals map[string]*commit
}

// readCommit adds the next older commit, and says whether there was one.
func (h *history) readCommit() bool {
	if h.log == nil && !h.done {
		h.log = start(h.ctx, h.root, "log", "--format=%H %T %ct", "--raw", "-z", "--root", "--no-abbrev", "--no-renames",
			"--no-color", "--no-ext-diff", "--no-textconv", "HEAD", "--")
		h.next, _ = h.log.field()
	}
	header := strings.Fields(h.next)
	if h.done || len(header) != 3 || len(h.commits) == mostCommits {
		h.finish()
		return false
	}
	seconds, _ := strconv.ParseInt(header[2], 10, 64)
	c := &commit{id: header[0], tree: header[1], time: time.Unix(seconds, 0).UTC(), order: len(h.commits)}
	for h.next, _ = h.log.field(); strings.HasPrefix(strings.TrimLeft(h.next, "\n"), ":"); h.next, _ = h.log.field() {
		if change, ok := h.log.change(h.next); ok {
			c.changes = append(c.changes, change)
		}
	}
	h.add(c)
	return true
}

func (h *history) finish() {
	if !h.done {
		h.done, h.cut = true, h.next != "" || h.log.cmd.Wait() != nil
	}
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
