package agents

import (
	"cmp"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/registry"
)

// layout answers questions about the project's folders, for all agents.
// Folders are named relative to the root, which is ".".
type layout struct {
	Request
	start string
	// holders lists the folders that hold an entry of a given name.
	holders map[string][]string
	// matches caches whether a pattern matches any file.
	matches map[string]bool
	lowered *layout
	// stats spare the disk the names that a text repeats, and that each agent looks for again.
	stats map[string]fs.FileInfo
}

func newLayout(request Request) *layout {
	l := &layout{Request: request, holders: map[string][]string{}, matches: map[string]bool{}, stats: map[string]fs.FileInfo{}}
	l.start, _ = memory.Below(request.Store.Root, request.Store.Start)
	if l.Tree != nil && !l.StartOnly {
		for _, name := range slices.Concat(l.Tree.Dirs, l.Tree.Files) {
			if base := path.Base(name); isUsualName(base) {
				l.holders[base] = append(l.holders[base], path.Dir(name))
			}
		}
	}
	return l
}

// isUsualName holds for every name that an agent looks for, unless its settings give another.
func isUsualName(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") || strings.HasSuffix(name, ".md")
}

func (l *layout) holdersOf(name string) (folders []string) {
	if isUsualName(name) || l.StartOnly {
		return l.holders[name]
	}
	for _, entry := range slices.Concat(l.Tree.Dirs, l.Tree.Files) {
		if path.Base(entry) == name {
			folders = append(folders, path.Dir(entry))
		}
	}
	return folders
}

func (l *layout) abs(folder string) string { return filepath.Join(l.Store.Root, folder) }

// chain lists the folders from the root down to folder.
func chain(folder string) []string {
	if folder == "." {
		return []string{"."}
	}
	return append(chain(path.Dir(folder)), folder)
}

func within(name, folder string) bool {
	return folder == "." || name == folder || strings.HasPrefix(name, folder+"/")
}

// foldersWith lists the folders above and below the start that hold one of names, parents first.
func (l *layout) foldersWith(names []string) []string {
	if l.Tree == nil {
		return nil
	}
	var folders []string
	for _, name := range names {
		first, _, _ := strings.Cut(name, "/")
		for _, folder := range slices.Concat(chain(l.start), l.holdersOf(first)) {
			inReach := within(l.start, folder) || within(folder, l.start) && !l.isBundled(folder)
			if inReach && l.Store.Has(l.abs(folder), name, facts.ScopeWorkspace) && !l.Store.Excludes(filepath.Join(l.abs(folder), name), facts.ScopeWorkspace) {
				folders = append(folders, folder)
			}
		}
	}
	return parentsFirst(folders)
}

func parentsFirst(folders []string) []string {
	slices.SortFunc(folders, func(a, b string) int { return slices.Compare(chain(a), chain(b)) })
	return slices.Compact(folders)
}

// topOf returns the folder at which a walk up from folder stops, given the names that mark a
// project's root. With no marker anywhere, there is no walk.
func (l *layout) topOf(folder string, markers []string) string {
	if markers == nil {
		return "."
	}
	for dir := l.abs(folder); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if slices.ContainsFunc(markers, func(marker string) bool { return l.exists(filepath.Join(dir, marker)) }) {
			name, _ := memory.Below(l.Store.Root, dir)
			return cmp.Or(name, ".")
		}
	}
	return folder
}

// isBundled says whether a folder is part of an agent's folder or of a skill.
func (l *layout) isBundled(folder string) bool {
	return slices.ContainsFunc(chain(folder)[1:], func(above string) bool {
		_, isSkill := slices.BinarySearch(l.Tree.Files, above+"/SKILL.md")
		return isSkill || registry.IsAgentFolder(path.Base(above))
	})
}

// StartFor returns the folder in which a session meets the agent file at path: the one
// that holds it, or holds its agent folder.
func StartFor(root, path string) string {
	name, inside := memory.Below(root, filepath.Dir(path))
	if !inside {
		return root
	}
	parts := strings.Split(name, "/")
	if i := slices.IndexFunc(parts, registry.IsAgentFolder); i >= 0 {
		parts = parts[:i]
	}
	return filepath.Join(root, filepath.Join(parts...))
}

func (l *layout) detects(a *agent) bool {
	if a.markers == nil || len(l.foldersWith(a.markers)) > 0 {
		return true
	}
	if a.homeMarkers == nil {
		return l.Global && l.exists(a.home(l.Store.Places))
	}
	return l.Global && slices.ContainsFunc(a.homeMarkers(l.Store.Places), l.exists)
}

func (l *layout) exists(path string) bool { return l.stat(path) != nil }

// stat describes a file, or returns nil if there is none.
func (l *layout) stat(path string) fs.FileInfo {
	info, known := l.stats[path]
	if !known {
		info, _ = l.Store.Source.Stat(path)
		l.stats[path] = info
	}
	return info
}
