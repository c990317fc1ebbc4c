package agents

import (
	"path/filepath"
	"slices"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/registry"
)

// manifest is rules.json and its like: it adds to the standard folders, or hides from them.
type manifest struct {
	Entries  []manifestEntry `json:"entries"`
	Inherits []manifestEntry `json:"inherits"`
	Exclude  []string        `json:"exclude"`
}

type manifestEntry struct {
	Path        string   `json:"path"`
	IncludeOnly []string `json:"include_only"`
	Exclude     []string `json:"exclude"`
}

// itemKind tells a manifest what its items are and how to add one.
type itemKind struct {
	// of is empty for plugins, which bring files of every kind.
	of  facts.Kind
	is  func(memory.Entry) bool
	add func(path string)
}

func markdownItems(of facts.Kind, add func(string)) itemKind {
	return itemKind{of: of, is: isMarkdownItem, add: add}
}

func isMarkdownItem(e memory.Entry) bool {
	return !e.IsDir && strings.HasSuffix(e.Name, ".md") && !isReadme(e.Name)
}

// hidden is a name that a manifest excludes among the items of its kind.
type hidden struct {
	name string
	of   facts.Kind
}

func (it *item) isHiddenBy(h hidden) bool {
	if h.of == "" {
		return it.plugin != "" && it.plugin == filepath.Base(h.name)
	}
	isRule := h.of == facts.KindRule && it.Kind == facts.KindInstructions
	return (it.Kind == h.of || isRule) && isCalled(it.path, h.name)
}

// inherited narrows what a kind adds to what an entry of "inherits" lets through. The rest is listed as excluded.
func (s *site) inherited(kind itemKind, parent manifestEntry) itemKind {
	add := kind.add
	kind.add = func(path string) {
		first, names := len(s.items), func(name string) bool { return isCalled(path, name) || isCalled(filepath.Dir(path), name) }
		add(path)
		if slices.ContainsFunc(parent.Exclude, names) || len(parent.IncludeOnly) > 0 && !slices.ContainsFunc(parent.IncludeOnly, names) {
			for _, it := range s.items[first:] {
				it.block("excluded", "the manifest that inherits it leaves it out", "")
			}
		}
	}
	return kind
}

// manifest follows a manifest and those that it inherits from.
func (s *site) manifest(path, base string, kind itemKind, above ...string) {
	var m manifest
	doc := s.decode(path, facts.KindManifest, registry.JSON, &m)
	if doc == nil || slices.Contains(above, doc.Disk) {
		return
	}
	for _, name := range m.Exclude {
		s.hides = append(s.hides, hidden{name, kind.of})
	}
	for _, entry := range m.Entries {
		if target, found := s.manifestTarget(doc, base, entry.Path); found {
			s.manifestEntry(doc, entry, target, kind)
		}
	}
	for _, parent := range m.Inherits {
		if target, found := s.manifestTarget(doc, base, parent.Path); found && len(above) < maxIncludeDepth {
			parentBase := filepath.Dir(target.Path)
			if slices.Contains(customFolders, filepath.Base(parentBase)) {
				parentBase = filepath.Dir(parentBase)
			}
			s.manifest(target.Path, parentBase, s.inherited(kind, parent), append(above, doc.Disk)...)
		}
	}
}

// manifestTarget finds what a manifest names: from base, then from the repository's root.
func (s *site) manifestTarget(doc *memory.Document, base, written string) (memory.Entry, bool) {
	if written == "" {
		namesNothing(doc, "entries", `an entry has no "path"`)
		return memory.Entry{}, false
	}
	bases := []string{base}
	if s.scope == facts.ScopeWorkspace {
		bases = append(bases, s.Store.Root)
	}
	for _, dir := range bases {
		path := memory.Join(dir, filepath.FromSlash(written))
		if s.Store.Leaves(path, s.scope) {
			s.addGap(doc.Path, "outside the repository", "it names "+written)
			return memory.Entry{}, false
		}
		if entry, found := s.Store.Entry(path, s.scope); found {
			return entry, true
		}
	}
	namesNothing(doc, written, missing(written))
	return memory.Entry{}, false
}

func (s *site) manifestEntry(doc *memory.Document, entry manifestEntry, target memory.Entry, kind itemKind) {
	candidates := s.Store.List(target.Path, s.scope)
	switch {
	case kind.is(target):
		candidates = []memory.Entry{target}
	case entry.IncludeOnly != nil:
		candidates = nil
		for _, name := range entry.IncludeOnly {
			named, found := s.Store.Entry(filepath.Join(target.Path, name), s.scope)
			if !found {
				named, found = s.Store.Entry(filepath.Join(target.Path, name+".md"), s.scope)
			}
			switch {
			case !found:
				namesNothing(doc, name, missing(name))
			case kind.is(named):
				candidates = append(candidates, named)
			default:
				candidates = append(candidates, s.Store.List(named.Path, s.scope)...)
			}
		}
	}
	first := len(s.items)
	for _, candidate := range candidates {
		if kind.is(candidate) {
			kind.add(candidate.Path)
		}
	}
	s.supersede(first)
	for _, it := range s.items {
		excludes := func(name string) bool { return it.isHiddenBy(hidden{name, kind.of}) }
		if slices.ContainsFunc(entry.Exclude, excludes) && memory.IsBelow(target.Path, it.path) {
			it.block("excluded", "a manifest excludes it", "")
		}
	}
}

// supersede drops the earlier items for the files that were added from index first on, and not left out.
func (s *site) supersede(first int) {
	named := map[*memory.Document]bool{}
	for _, it := range s.items[first:] {
		named[it.doc] = named[it.doc] || it.Obstacle == nil || it.Obstacle.Cause != "excluded"
	}
	for _, it := range s.items[:first] {
		it.superseded = it.superseded || named[it.doc]
	}
}

func missing(written string) string {
	switch {
	case strings.HasPrefix(written, "~"):
		return `"~" is not expanded in "` + written + `"`
	case strings.Contains(written, "*"):
		return `wildcards do not work in "` + written + `"`
	}
	return `"` + written + `" does not exist`
}

func namesNothing(doc *memory.Document, written, detail string) {
	flaw := facts.Flaw{Cause: "names-nothing", Line: lineOf(doc, written), Detail: detail}
	if !slices.Contains(doc.Flaws, flaw) {
		doc.Flaws = append(doc.Flaws, flaw)
	}
}

// isCalled says whether a manifest means the item at path by name: its folder, its file with or
// without the ending, or a relative path.
func isCalled(path, name string) bool {
	path = strings.TrimSuffix(filepath.ToSlash(path), "/"+skillFile)
	name = "/" + strings.Trim(strings.TrimPrefix(name, "./"), "/")
	return strings.HasSuffix(path, name) || strings.HasSuffix(path, name+".md")
}
