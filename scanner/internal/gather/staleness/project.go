package staleness

import (
	"cmp"
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"agy-audit/scanner/internal/git"
	"agy-audit/scanner/internal/memory"
)

// project is a folder, with its history if it has one, and the documents that speak of it.
type project struct {
	root   string
	source memory.Source
	tree   *memory.Tree
	// commit is the one that source shows, or "" for the work tree.
	commit     string
	repository *git.Repository
	history    *history

	// documents have all their references checked, and citing only their paths.
	documents, citing []*document

	renames map[*commit][]git.Change
	index   func() *index
	// present and former list the paths that are there, and those that git has ever held.
	present, former func() pathSet
	manifests       *manifests
	// inUse caches stillInUse.
	inUse map[[2]string]bool
	// halves caches otherHalf.
	halves   map[string]string
	children func() map[string][]string
	// ignores asks the ignore files about one path, without git.
	ignores func(name string) bool
	// uncommitted lists the files that are deleted or staged.
	uncommitted func() []string
	// sizes are those that the files had when they were staged.
	sizes func() map[string]int64
	// stagedChanges are the index's, against HEAD.
	stagedChanges func() ([]git.Change, error)
	// askAhead starts the git calls that a search of the source will need, and asking waits for them.
	askAhead func()
	asking   sync.WaitGroup
	// lineHashes caches the lines of hasLine, by object ID.
	lineHashes map[string][]lineHash
	texts      *texts
	// searchCut is true once a search of the source has met its limit.
	searchCut bool
}

// open readies the questions. git is asked only when one of them needs it.
func (p *project) open(ctx context.Context) {
	p.history, p.manifests = newHistory(ctx, p.repository, p.commit), newManifests(p)
	p.renames, p.texts, p.lineHashes = map[*commit][]git.Change{}, &texts{byName: map[string]string{}}, map[string][]lineHash{}
	p.index, p.former = sync.OnceValue(p.readIndex), sync.OnceValue(p.listFormer)
	p.present = sync.OnceValue(func() pathSet { return newPathSet(p.tree.Files, p.tree.Dirs) })
	p.inUse, p.halves, p.children = map[[2]string]bool{}, map[string]string{}, sync.OnceValue(p.listChildren)
	p.ignores, p.uncommitted = p.readIgnores(), sync.OnceValue(p.listUncommitted)
	p.sizes, p.stagedChanges = sync.OnceValue(p.repository.Sizes), sync.OnceValues(p.repository.StagedRenames)
	p.askAhead = sync.OnceFunc(func() {
		if _, err := p.repository.Head(); err == nil && p.commit == "" {
			p.asking.Go(func() { _, _ = p.repository.Index(); _, _ = p.stagedChanges(); p.sizes() })
		}
	})
	p.markVendored()
}

func (p *project) readIgnores() func(name string) bool {
	return p.source.IgnoreFiles(p.root, ".git/info/exclude")
}

// aside runs a search of the source beside the other checks, until wait is called. A project is not safe for goroutines,
// so the search gets one of its own, which has only what search.go needs, and only the commits that have been read.
func (p *project) aside(search func(*project)) (wait func()) {
	p.index() // These two may note a failure in p.history, so they must not run first in the other goroutine.
	p.uncommitted()
	own := &project{
		root: p.root, source: p.source, tree: p.tree, commit: p.commit, repository: p.repository, documents: p.documents,
		history: p.history.soFar(), texts: p.texts, sizes: p.sizes, ignores: p.readIgnores(),
		index: p.index, uncommitted: p.uncommitted,
	}
	var running sync.WaitGroup
	running.Go(func() { search(own) })
	return func() {
		running.Wait()
		p.history.note(own.history.failure)
		p.searchCut = p.searchCut || own.searchCut
	}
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
	at, _ := slices.BinarySearch(i.files, name+"/")
	return sortedHas(i.files, name) || at < len(i.files) && strings.HasPrefix(i.files[at], name+"/")
}

func (p *project) readIndex() *index {
	staged, err := p.staged()
	p.history.note(err)
	var files, hidden []string
	for _, file := range staged {
		if files = append(files, file.Path); file.OffDisk || p.isOpaque(file.Path) {
			hidden = append(hidden, file.Path)
		}
	}
	slices.Sort(files)
	return &index{files: files, hidden: newPathSet(hidden, foldersOf(hidden))}
}

// staged gives the index or, for a commit, what it would hold on a clean checkout.
func (p *project) staged() (files []git.Staged, err error) {
	if p.commit == "" {
		return p.repository.Index()
	}
	entries, err := p.repository.Tree(p.commit)
	for _, entry := range entries {
		if !entry.Mode.IsDir() {
			files = append(files, git.Staged{Path: entry.Path, OffDisk: entry.Mode == fs.ModeIrregular})
		}
	}
	return files, err
}

func (p *project) listUncommitted() []string {
	if p.commit != "" {
		return nil
	}
	names := slices.DeleteFunc(slices.Clone(p.index().files), func(name string) bool { return p.has(name) || p.isOpaque(name) })
	for _, change := range p.diff(nil) {
		names = append(names, cmp.Or(change.From, change.Path))
	}
	return names
}

func (p *project) listFormer() pathSet {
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
func (p *project) has(name string) bool { return sortedHas(p.tree.Files, name) || p.isFolder(name) }

func (p *project) isFolder(name string) bool { return name == "." || sortedHas(p.tree.Dirs, name) }

// isOpaque says whether a path lies where the listing did not go: in a dependency,
// another repository or behind a link.
func (p *project) isOpaque(name string) bool {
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
