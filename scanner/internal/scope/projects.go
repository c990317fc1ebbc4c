package scope

import (
	"path/filepath"
	"slices"
	"strings"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/internal/manifest"
	"agy-audit/scanner/internal/memory"
)

// Projects are the folders that one person works in. They are probed by name, never walked.
type Projects struct {
	source memory.Source
	all    []*project
}

type project struct {
	root string
	// name is the root's own name, in lower case. It is empty if any project might be called so.
	name string
	// dirs are the root and each folder of it, or of its other work trees, in which an agent was started.
	dirs []string
}

// NewProjects folds the folders of one repository into one project. It leaves out
// those that are gone, and those that are no project, such as the home.
func NewProjects(folders []string, places memory.Places) *Projects {
	p, byRoot := &Projects{source: places.Source}, map[string]*project{}
	for _, folder := range folders {
		dir, err := p.source.EvalSymlinks(folder)
		if err != nil || places.IsTooWide(dir) {
			continue
		}
		tree, ok := p.source.RepoRoot(dir)
		if !ok || places.IsTooWide(tree) {
			tree = dir
		}
		root := p.mainTree(tree)
		if byRoot[root] == nil {
			byRoot[root] = &project{root: root}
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

var worktreeLink = lazy.Regexp(`^gitdir: (.+)[/\\]\.git[/\\]worktrees[/\\]`)

// mainTree returns the repository that a linked work tree belongs to, or else dir.
func (p *Projects) mainTree(dir string) string {
	if link := worktreeLink().FindSubmatch(p.readSmall(filepath.Join(dir, ".git"))); link != nil {
		if main, err := p.source.EvalSymlinks(memory.Join(dir, string(link[1]))); err == nil {
			return main
		}
	}
	return dir
}

// readSmall returns a regular file of modest size, or nil.
func (p *Projects) readSmall(path string) []byte {
	if info, err := p.source.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > memory.MaxBytes {
		return nil
	}
	data, _ := p.source.ReadFile(path) // a file that cannot be read proves nothing
	return data
}

// without leaves out the project that keeps the global file itself, such as the person's dotfiles.
func (p *Projects) without(dirs []string) *Projects {
	return &Projects{p.source, slices.DeleteFunc(slices.Clone(p.all), func(p *project) bool {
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
	source := p.source
	return p.owners(func(p *project) bool {
		return slices.ContainsFunc(p.dirs, func(dir string) bool { return manifest.DefinedIn(source, dir, runner, script) })
	})
}

func (p *Projects) existsUnder(dirs []string, name string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool {
		_, err := p.source.Lstat(filepath.Join(dir, name))
		return err == nil
	})
}
