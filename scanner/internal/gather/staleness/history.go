package staleness

import (
	"context"
	"errors"
	"iter"
	"maps"
	"path"
	"strings"
	"time"

	"agy-audit/internal/textfile"
	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/git"
	"agy-audit/scanner/internal/memory"
)

// mostCommits bounds the time spent in a very long history.
const mostCommits = 20_000

type commit struct {
	id   string
	time time.Time
	// order is 0 for the head and grows into the past.
	order int
	// changes is empty for a merge.
	changes []git.Change
}

func (c *commit) short() string { return c.id[:7] }
func (c *commit) date() string  { return c.time.Format(time.DateOnly) }

func (c *commit) removal() *facts.Removal {
	return &facts.Removal{State: "committed", Commit: c.short(), Date: c.date()}
}

// edit is a change with its commit.
type edit struct {
	*git.Change
	commit *commit
}

// history indexes the commits that lead to the one that is scanned. A question reads only as many as it needs.
type history struct {
	repository *git.Repository
	next       func() (*git.Commit, error, bool)
	stop       func()
	// cut is true once a question has needed commits that could not be read, or lie past mostCommits.
	cut bool
	// failure is the first reason why git could not give something.
	failure error

	commits []*commit
	// edits holds each file's changes, newest first.
	edits map[string][]edit
	// removals holds the newest commit that deleted each file, or a file in each folder.
	removals map[string]*commit
}

// newHistory starts from a commit, or from HEAD if that is "". It does not wait for git.
func newHistory(ctx context.Context, repository *git.Repository, from string) *history {
	h := &history{repository: repository, edits: map[string][]edit{}, removals: map[string]*commit{}}
	h.next, h.stop = iter.Pull2(func(yield func(*git.Commit, error) bool) {
		if from == "" {
			from, _ = repository.Head() // lackOfHistory reports why there is none.
		}
		if from != "" {
			repository.History(ctx, from)(yield)
		}
	})
	return h
}

// soFar returns a history that ends with the commits read so far, for another goroutine.
func (h *history) soFar() *history {
	return &history{
		repository: h.repository, commits: h.commits, edits: maps.Clone(h.edits),
		next: func() (*git.Commit, error, bool) { return nil, nil, false },
	}
}

// note keeps the reason for a missing answer, so that the scan can report it.
func (h *history) note(err error) {
	if h.failure == nil && (errors.Is(err, git.ErrPartial) || errors.Is(err, git.ErrDamaged)) {
		h.failure = err
	}
}

// readCommit adds the next older commit, and says whether there was one.
func (h *history) readCommit() bool {
	logged, err, ok := h.next()
	if !ok {
		return false
	}
	if err != nil || len(h.commits) == mostCommits {
		h.note(err)
		h.stop()
		h.cut = true
		return false
	}
	c := &commit{id: logged.ID, time: logged.Time, order: len(h.commits)}
	if len(logged.Parents) < 2 {
		c.changes = logged.Changes
	}
	h.commits = append(h.commits, c)
	for i := range c.changes {
		change := &c.changes[i]
		h.edits[change.Path] = append(h.edits[change.Path], edit{change, c})
		for name := change.Path; change.Status == 'D' && name != path.Dir(name) && h.removals[name] == nil; name = path.Dir(name) {
			h.removals[name] = c
		}
	}
	return true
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

// at returns the ID of the file or folder at a path in a commit, or "". The commit may be nil.
func (h *history) at(c *commit, name string) string {
	if c == nil {
		return ""
	}
	id, err := h.repository.Lookup(c.id, name)
	h.note(err)
	return id
}

func (h *history) atHead(name string) string { return h.at(h.head(), name) }

// content returns a committed file, or "" if it is absent or too large.
func (h *history) content(id string) string {
	if id == "" {
		return ""
	}
	content, err := h.repository.Content(id, memory.MaxBytes)
	h.note(err)
	return content
}

// text returns a committed file as a document would have it, or "" if it is absent, too large or no text.
func (h *history) text(id string) string {
	text, _ := textfile.Decode(h.content(id))
	return withLineFeeds(text)
}

// source is text for a file that is only searched for names.
func (h *history) source(id string) string { return withLineFeeds(searchable(h.content(id))) }

// sources is source for many files.
func (h *history) sources(versions []version) iter.Seq2[version, string] {
	ids := make([]string, len(versions))
	for i, v := range versions {
		ids[i] = v.id
	}
	return func(yield func(version, string) bool) {
		i := 0
		for content, err := range h.repository.Contents(ids, memory.MaxBytes) {
			if h.note(err); !yield(versions[i], withLineFeeds(searchable(content))) {
				return
			}
			i++
		}
	}
}

// searchable decodes a file that is only searched. It gives "" for one that is no text.
func searchable(content string) string {
	text, _ := textfile.DecodeUnchecked(content)
	return text
}

func withLineFeeds(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}
