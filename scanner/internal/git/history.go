package git

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"
	"strings"
	"time"
)

// History yields a commit and its ancestors in the order of "git log". If some cannot be read, the last pair says why.
func (r *Repository) History(ctx context.Context, commit string) iter.Seq2[*Commit, error] {
	return func(yield func(*Commit, error) bool) {
		var queue dateQueue
		var lost error
		find, seen := r.finderFrom(commit), map[string]bool{}
		for next := []string{commit}; ; {
			for _, id := range next {
				if seen[id] {
					continue
				}
				seen[id] = true
				c, err := find(ctx, id)
				if c == nil {
					lost = cmp.Or(lost, err, ErrDamaged)
					continue
				}
				queue.add(c)
			}
			if len(queue) == 0 {
				break
			}
			c := queue.take()
			if next = c.Parents; !yield(c, nil) {
				return
			}
		}
		if lost != nil {
			yield(nil, lost)
		}
	}
}

// finderFrom looks up a commit and its ancestors in the shared log. It starts a log of their own
// if no branch leads to the commit, or damage on another branch has ended the shared one.
func (r *Repository) finderFrom(commit string) func(context.Context, string) (*Commit, error) {
	source := r.log
	return func(ctx context.Context, id string) (*Commit, error) {
		c, err := source.find(ctx, id)
		if c != nil || source != r.log || ctx.Err() != nil || id != commit && errors.Is(err, ErrPartial) {
			return c, err
		}
		source = r.startLog(func(to chan<- *Commit) error { _, err := r.readLog([]string{commit}, to); return err })
		return source.find(ctx, id)
	}
}

// Commit returns the log's entry for an ID.
func (r *Repository) Commit(ctx context.Context, id string) (c *Commit, err error) {
	for c, err = range r.History(ctx, id) {
		break
	}
	return c, err
}

// Version is a file as one commit left it.
type Version struct {
	Path, Commit, Blob string
	At                 time.Time
}

// Versions returns those of the wanted regular files on all branches and tags, oldest first.
// With an error, it returns the ones that could be read.
func (r *Repository) Versions(ctx context.Context, wanted func(path string) bool) (versions []Version, err error) {
	commits, err := r.log.all(ctx)
	for _, c := range slices.Backward(childrenFirst(commits)) {
		for _, change := range c.Changes {
			if change.Regular && wanted(change.Path) {
				versions = append(versions, Version{change.Path, c.ID, change.After, c.Time})
			}
		}
	}
	return versions, err
}

// childrenFirst sorts commits newest first, but none before its children, whatever the clocks said.
func childrenFirst(commits []*Commit) (sorted []*Commit) {
	byID, children := map[string]*Commit{}, map[string]int{}
	for _, c := range commits {
		byID[c.ID] = c
		for _, parent := range c.Parents {
			children[parent]++
		}
	}
	var queue dateQueue
	for _, c := range commits {
		if children[c.ID] == 0 {
			queue.add(c)
		}
	}
	for len(queue) > 0 {
		c := queue.take()
		sorted = append(sorted, c)
		for _, parent := range c.Parents {
			if children[parent]--; children[parent] == 0 && byID[parent] != nil {
				queue.add(byID[parent])
			}
		}
	}
	return sorted
}

// Pushed maps each commit that is on a remote branch, as of the last fetch, to one such branch.
func (r *Repository) Pushed(ctx context.Context) (map[string]string, error) {
	refs, err := r.run("", "for-each-ref", "--format=%(objectname) %(refname:strip=2)", "refs/remotes")
	branches := map[string]string{}
	for line := range strings.Lines(refs) {
		if tip, branch, _ := strings.Cut(strings.TrimSpace(line), " "); !strings.HasSuffix(branch, "/HEAD") {
			branches[tip] = cmp.Or(branches[tip], branch)
		}
	}
	commits, logErr := r.log.all(ctx)
	for _, c := range childrenFirst(commits) {
		for _, parent := range c.Parents {
			if branch := branches[c.ID]; branch != "" {
				branches[parent] = cmp.Or(branches[parent], branch)
			}
		}
	}
	return branches, cmp.Or(logErr, err)
}

// dateQueue gives the newest commit first and, as git does, the one added first among equals.
// It is sorted, with the next commit last, and holds no more than one commit for each open line of work.
type dateQueue []*Commit

func (q *dateQueue) add(c *Commit) {
	at, _ := slices.BinarySearchFunc(*q, c, func(a, b *Commit) int { return a.Time.Compare(b.Time) })
	*q = slices.Insert(*q, at, c)
}

func (q *dateQueue) take() (c *Commit) {
	c, *q = (*q)[len(*q)-1], (*q)[:len(*q)-1]
	return c
}
