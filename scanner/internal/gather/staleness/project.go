// Package staleness says what a project's files, manifests and history know about
// the things that a memory file names.
//
// However many files and references there are, a project costs a fixed number of git
// calls. All but the log start only when a question needs them.
package staleness

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"agy-audit/internal/text"
	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/git"
	"agy-audit/scanner/internal/memory"
)

// Project is a folder, with its history if it has one. Close it after use.
type Project struct {
	ctx  context.Context
	root string
	tree *memory.Tree
	// lack is why there is no whole history, if there is none.
	lack facts.MissingEvidence
	// usesGit is true when git can answer at all.
	usesGit bool

	history *history
	objects *objects
	differ  *process
	diffs   map[*commit][]change
	// versions caches committed texts by object ID.
	versions map[string]string

	index func() *index
	// present and former list the paths that are there, and those that git has ever held.
	present, former func() pathSet
	manifests       *manifests
}

// Open prepares questions about the project at root, which tree lists.
func Open(ctx context.Context, root string, tree *memory.Tree) *Project {
	p := &Project{
		ctx: ctx, root: root, tree: tree, diffs: map[*commit][]change{}, versions: map[string]string{},
		history: &history{edits: map[string][]edit{}, removals: map[string]*commit{}},
		objects: &objects{ctx: ctx, root: root, trees: map[string]map[string]string{}},
	}
	p.index, p.former = sync.OnceValue(p.readIndex), sync.OnceValue(p.listFormer)
	p.present = sync.OnceValue(func() pathSet { return newPathSet(tree.Files, tree.Dirs) })
	p.manifests = newManifests(p)
	if p.probe() {
		p.history.start(ctx, root)
	}
	return p
}

// Close ends the project's git processes.
func (p *Project) Close() {
	p.history.close()
	p.objects.batch.close()
	p.differ.close()
}

const unproven = "so no path, command or dependency can be proved stale."

// probe finds out how much history there is, and says whether there is any.
func (p *Project) probe() bool {
	if _, err := os.Lstat(filepath.Join(p.root, ".git")); err != nil {
		p.lack = facts.MissingEvidence{Kind: "no-git", Message: "The folder is not a git repository, " + unproven}
		return false
	}
	out, err := git.Output(p.ctx, p.root, nil, "rev-parse", "--is-shallow-repository", "--show-prefix", "--verify", "--quiet", "HEAD")
	shallow, rest, _ := strings.Cut(string(out), "\n")
	p.usesGit = strings.HasPrefix(rest, "\n") // With a prefix, git has passed over a broken .git to one further up.
	switch {
	case errors.Is(err, exec.ErrNotFound):
		p.lack = facts.MissingEvidence{Kind: "no-git", Message: "The git program was not found, " + unproven + " Install git."}
	case !p.usesGit:
		p.lack = facts.MissingEvidence{Kind: "no-git", Message: "Git cannot read the repository, " + unproven + ` Run "git status" to see why.`}
	case err != nil:
		p.lack = facts.MissingEvidence{Kind: "no-commits", Message: "The repository has no commits, " + unproven}
	case shallow == "true":
		p.lack = facts.MissingEvidence{Kind: "shallow-clone", Message: "The clone is shallow, so what was removed before its oldest commit " +
			`cannot be proved stale. Run "git fetch --unshallow", or set fetch-depth: 0 for actions/checkout.`}
	}
	return err == nil && p.usesGit
}

// MissingEvidence lists what the answers so far had to do without.
func (p *Project) MissingEvidence() (missing []facts.MissingEvidence) {
	if p.lack.Kind != "" {
		missing = append(missing, p.lack)
	}
	if len(p.history.commits) == mostCommits && p.history.cut {
		missing = append(missing, facts.MissingEvidence{Kind: "long-history", Message: fmt.Sprintf(
			"Only the newest %s commits were read, so what was removed earlier cannot be proved stale.", text.Number(mostCommits))})
	} else if p.history.cut || p.objects.incomplete() {
		missing = append(missing, facts.MissingEvidence{Kind: "partial-clone", Message: "The clone is partial: it lacks old files, " +
			"and a scan fetches nothing, so some lines cannot be dated or proved stale. Clone without --filter."})
	}
	return missing
}

// neverOrUnknown is what can be said of something that the history does not show.
func (p *Project) neverOrUnknown() facts.Existence {
	if p.lack.Kind != "" || p.history.cut {
		return facts.NotKnown
	}
	return facts.NeverThere
}

// index is what git has staged.
type index struct {
	// files is sorted.
	files []string
	// hidden are the submodules, the files that a sparse checkout leaves off the
	// disk, and those in a folder that was not listed, such as vendor.
	hidden pathSet
}

func (i *index) has(name string) bool {
	_, isFile := slices.BinarySearch(i.files, name)
	at, _ := slices.BinarySearch(i.files, name+"/")
	return isFile || at < len(i.files) && strings.HasPrefix(i.files[at], name+"/")
}

func (p *Project) readIndex() *index {
	var out []byte
	if p.usesGit {
		out, _ = git.Output(p.ctx, p.root, nil, "ls-files", "--stage", "-t", "-z") // Without an index, nothing is staged.
	}
	var files, hidden []string
	for entry := range strings.SplitSeq(string(out), "\x00") {
		if about, name, ok := strings.Cut(entry, "\t"); ok {
			files = append(files, name)
			if about[0] == 'S' || strings.HasPrefix(about[1:], " 160000") || p.isOpaque(name) {
				hidden = append(hidden, name)
			}
		}
	}
	return &index{files: files, hidden: newPathSet(hidden, foldersOf(hidden))}
}

func (p *Project) listFormer() pathSet {
	p.history.readAll()
	var files []string
	for name := range p.history.edits {
		if !p.has(name) {
			files = append(files, name)
		}
	}
	for _, name := range p.index().files {
		if p.history.edits[name] == nil && !p.has(name) {
			files = append(files, name)
		}
	}
	files = slices.DeleteFunc(files, func(name string) bool { return p.isOpaque(name) || memory.InDependency(name) })
	slices.Sort(files)
	return newPathSet(files, slices.DeleteFunc(foldersOf(files), p.has))
}

// has says whether a path is on disk, in exactly that case.
func (p *Project) has(name string) bool { return sortedHas(p.tree.Files, name) || p.isFolder(name) }

func (p *Project) isFolder(name string) bool { return name == "." || sortedHas(p.tree.Dirs, name) }

// isOpaque says whether a path lies where the listing did not go: in a dependency,
// another repository or behind a link.
func (p *Project) isOpaque(name string) bool {
	for dir := path.Dir(name); dir != "." && dir != "/"; dir = path.Dir(dir) {
		if sortedHas(p.tree.Closed, dir) || sortedHas(p.tree.Files, dir) {
			return true
		}
	}
	return false
}

func sortedHas(sorted []string, name string) bool {
	_, ok := slices.BinarySearch(sorted, name)
	return ok
}
