// Package git reads repositories through the git program, in a way that is safe in a
// stranger's: nothing is run, fetched or written.
//
// It calls only git's plumbing. Commands such as "git log" obey, and die of, the
// settings by which people choose how history is shown.
package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// The reasons for which git has no answer.
var (
	ErrNoRepository = errors.New("the folder is not a git repository")
	ErrNoProgram    = errors.New("the git program was not found")
	ErrUnreadable   = errors.New("git cannot read the repository")
	ErrNoCommits    = errors.New("the repository has no commits")
	ErrPartial      = errors.New("the clone is partial, and lacks an object")
	ErrDamaged      = errors.New("the repository is damaged")
	ErrTooLarge     = errors.New("it is too large")
)

// Repositories opens each repository once. The zero value is ready, and safe for goroutines.
type Repositories struct {
	mutex  sync.Mutex
	byRoot map[string]*Repository
	// clock counts the calls of Use, and users holds its value at each that has not ended.
	clock int
	users []int
}

// Open returns the repository whose work tree is root, and starts to read its log.
// If there is none, its methods say why.
func (all *Repositories) Open(root string) *Repository {
	all.mutex.Lock()
	defer all.mutex.Unlock()
	if all.byRoot == nil {
		all.byRoot = map[string]*Repository{}
	}
	if all.byRoot[root] == nil {
		all.byRoot[root] = open(root)
	}
	all.byRoot[root].lastOpened = all.clock
	return all.byRoot[root]
}

// Use marks the start of a scan, and the function that it returns the end. That closes the repositories
// which neither this scan nor a running one has opened, so that they do not pile up over many workspaces.
func (all *Repositories) Use() (done func()) {
	all.mutex.Lock()
	defer all.mutex.Unlock()
	all.clock++
	began := all.clock
	all.users = append(all.users, began)
	return func() {
		all.mutex.Lock()
		defer all.mutex.Unlock()
		all.closeOpenedBefore(all.users[0])
		all.users = slices.DeleteFunc(all.users, func(user int) bool { return user == began })
	}
}

// Close ends every git process, and waits until they are gone.
func (all *Repositories) Close() {
	all.mutex.Lock()
	defer all.mutex.Unlock()
	all.closeOpenedBefore(all.clock + 1)
}

func (all *Repositories) closeOpenedBefore(clock int) {
	for root, r := range all.byRoot {
		if r.lastOpened < clock {
			r.cancel()
			r.logs.Wait()
			r.objects.close()
			r.renames.close()
			delete(all.byRoot, root)
		}
	}
}

// Repository keeps what git has said, so it does not see later commits. However many the
// questions, it costs a fixed number of git calls. It is safe for goroutines.
type Repository struct {
	root string
	// lastOpened is by the clock of Repositories, whose mutex guards it.
	lastOpened int
	// ctx ends the processes, which outlive the scan that started them.
	ctx    context.Context
	cancel context.CancelFunc

	// log holds the commits of HEAD and of all branches and tags.
	log              *log
	logs             sync.WaitGroup
	objects, renames server
	kept             kept
	// folders maps the ID of a commit or a tree to its entries.
	folders sync.Map
	// Texts is where scans keep, by object ID, the form in which they compare a file's versions.
	Texts sync.Map

	state   func() state
	index   func() ([]Staged, error)
	partial func() bool
	// present lists the objects of a partial clone, once one has turned out to be absent.
	present atomic.Pointer[map[string]bool]
}

type state struct {
	head            string
	usable, shallow bool
	err             error
}

func open(root string) *Repository {
	r := &Repository{root: root}
	r.ctx, r.cancel = context.WithCancel(context.Background())
	r.objects.args = []string{"cat-file", "--batch"}
	r.renames.args = slices.Concat([]string{"diff-tree", "--stdin", "--no-commit-id"}, renameOptions)
	r.state, r.index, r.partial = sync.OnceValue(r.probe), sync.OnceValues(r.readIndex), sync.OnceValue(r.isPartial)
	if _, err := os.Lstat(filepath.Join(root, ".git")); err != nil {
		r.state = func() state { return state{err: ErrNoRepository} }
		r.log = &log{arriving: make(chan *Commit), err: ErrNoRepository}
		close(r.log.arriving)
		return r
	}
	r.log = r.startLog(r.readBranches)
	return r
}

func (r *Repository) probe() state {
	out, err := r.run("", "rev-parse", "--is-shallow-repository", "--show-prefix", "--verify", "--quiet", "HEAD")
	shallow, rest, _ := strings.Cut(out, "\n")
	head, usable := strings.CutPrefix(rest, "\n") // With a prefix, git has passed over a broken .git to one further up.
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return state{err: ErrNoProgram}
	case !usable:
		return state{err: ErrUnreadable}
	case err == nil:
		return state{usable: true, shallow: shallow == "true", head: strings.TrimSpace(head)}
	case r.isUnborn():
		return state{usable: true, err: ErrNoCommits}
	}
	return state{usable: true, err: fmt.Errorf("%w: HEAD leads to no commit", ErrDamaged)}
}

// isUnborn tells a branch that has no commit yet from one whose ref is garbled or lost.
func (r *Repository) isUnborn() bool {
	branch, err := r.run("", "symbolic-ref", "--quiet", "HEAD")
	if err != nil {
		return false
	}
	_, err = r.run("", "reflog", "exists", strings.TrimSpace(branch))
	return err != nil
}

func (r *Repository) isPartial() bool {
	_, err := r.run("", "config", "--get-regexp", `^(extensions\.partialclone|remote\..*\.promisor)$`)
	return err == nil
}

// lost says why an object that the repository refers to could not be read.
func (r *Repository) lost(cause error) error {
	if r.partial() {
		return fmt.Errorf("%w: %w", ErrPartial, cause)
	}
	return fmt.Errorf("%w: %w", ErrDamaged, cause)
}

// Head returns the ID of the commit that is checked out, or why there is none.
func (r *Repository) Head() (string, error) { return r.state().head, r.state().err }

// Usable says whether git takes the folder for a repository, with or without commits.
func (r *Repository) Usable() bool { return r.state().usable }

// Shallow says whether the clone lacks the commits before some point.
func (r *Repository) Shallow() bool { return r.state().shallow }

// Resolve returns the ID of the commit that a branch, a tag or any other revision names.
func (r *Repository) Resolve(revision string) (string, error) {
	if !r.Usable() {
		return "", r.state().err
	}
	id, err := r.run("", "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	if err != nil {
		return "", fmt.Errorf("git knows no commit %q", revision)
	}
	return strings.TrimSpace(id), nil
}
