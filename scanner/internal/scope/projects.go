package scope

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"agy-audit/scanner/internal/manifest"
	"agy-audit/scanner/internal/memory"
)

// Projects are the folders that one person works in. They are probed by name, and walked only to look for an identifier.
type Projects struct {
	places memory.Places
	all    []*project
}

type project struct {
	root string
	// name is the root's own name, in lower case. It is empty if any project might be called so.
	name string
	// dirs are the root and each folder of it, or of its other work trees, in which an agent was started.
	dirs []string
	// code lists its source files, once.
	code func() []string
}

// NewProjects folds the folders of one repository into one project. It leaves out
// those that are gone, and those that are no project, such as the home.
func NewProjects(folders []string, places memory.Places) *Projects {
	p, byRoot := &Projects{places: places}, map[string]*project{}
	for _, folder := range folders {
		dir, err := p.places.Source.EvalSymlinks(folder)
		if err != nil || places.IsTooWide(dir) {
			continue
		}
		tree, ok := p.places.Source.RepoRoot(dir)
		if !ok || places.IsTooWide(tree) {
			tree = dir
		}
		root, err := places.Source.EvalSymlinks(places.Source.MainWorktree(tree))
		if err != nil {
			root = tree
		}
		if byRoot[root] == nil {
			byRoot[root] = &project{root: root, code: sync.OnceValue(func() []string { return p.codeOf(root) })}
			if name := asciiLower(filepath.Base(root)); !isConventional(name) {
				byRoot[root].name = name
			}
			p.all = append(p.all, byRoot[root])
		}
		for _, dir := range []string{tree, dir} {
			if !slices.Contains(byRoot[root].dirs, dir) {
				byRoot[root].dirs = append(byRoot[root].dirs, dir)
			}
		}
	}
	return p
}

func (p *Projects) isRoot(dir string) bool {
	return slices.ContainsFunc(p.all, func(p *project) bool { return p.root == dir })
}

// without leaves out the projects that hold one of dirs.
func (p *Projects) without(dirs []string) *Projects {
	return &Projects{p.places, slices.DeleteFunc(slices.Clone(p.all), func(p *project) bool {
		// This runs for each global file and each project. The paths are clean, so their prefix settles most cases.
		return slices.ContainsFunc(dirs, func(dir string) bool { return strings.HasPrefix(dir, p.root) && memory.IsBelow(p.root, dir) })
	})}
}

// owners returns the roots of the projects that pass a test. It stops at two, which are too many.
func (p *Projects) owners(has func(*project) bool) []string {
	var roots []string
	for _, project := range p.all {
		if len(roots) < 2 && has(project) {
			roots = append(roots, project.root)
		}
	}
	return roots
}

func (p *Projects) withPath(name string) []string {
	return p.owners(func(project *project) bool { return p.existsUnder(project.dirs, name) })
}

func (p *Projects) withScript(runner manifest.Runner, script string) []string {
	source := p.places.Source
	return p.owners(func(p *project) bool {
		return slices.ContainsFunc(p.dirs, func(dir string) bool { return manifest.DefinedIn(source, dir, runner, script) })
	})
}

func (p *Projects) existsUnder(dirs []string, name string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool {
		_, err := p.places.Source.Lstat(filepath.Join(dir, name))
		return err == nil
	})
}
