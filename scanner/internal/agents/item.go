package agents

import (
	"path/filepath"
	"slices"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/markdown"
	"agy-audit/scanner/internal/memory"
)

// item is one file as one agent meets it.
type item struct {
	facts.Reading
	expansion
	doc *memory.Document
	// path is where the agent finds it, which may be a link.
	path string
	// folder is that of the site that adds it.
	folder string
	// homeReading is how a file of the home loads in other projects, when this one makes it differ.
	homeReading *facts.Reading
	// listing is the size of what tells the model of a skill, on every turn.
	listing int
	// rank settles a clash of skill names: the lowest wins. Zero never clashes.
	rank int
	// why is a remark for the context.
	why string
	// forFile is true when its globs match the file that the request asks about.
	forFile bool
	// verbatim is true when the agent inlines nothing in this file.
	verbatim bool
	// plugin names the plugin that brings it.
	plugin string
	// superseded marks an item that a manifest has added again.
	superseded bool
	// elsewhere marks a file that loads only in another project.
	elsewhere bool
	// reach says in which sessions a project's file does not load, and away marks it in one of those.
	reach reach
	away  bool
	// visited is how it loads when a session comes down to its folder, if that differs from starting there.
	visited *facts.Reading
	// tail is how many bytes at its end survive a cut.
	tail int
}

// reach is a set of ways to meet a folder's file in which the agent does not load it.
type reach int

const (
	notFromAbove reach = 1 << iota // by coming to work in its folder
	notFromBelow                   // by starting in a folder below its own
	notFromOwn                     // by starting in its folder
)

// keepForVisit keeps later changes from how the item loads in a session that started above it.
func (it *item) keepForVisit() {
	if it.visited == nil {
		it.visited = new(it.Reading)
	}
}

// add opens a file and adds it to the site. It returns nil if there is none, and an
// item with an obstacle if it cannot be read.
func (s *site) add(path string, kind facts.Kind, activation facts.Activation) *item {
	if !s.Store.Has(filepath.Dir(path), filepath.Base(path), s.scope) {
		return nil
	}
	doc := s.Store.Open(path, s.scope, kind)
	if doc == nil {
		return nil
	}
	it := &item{doc: doc, path: path, folder: s.folder, Reading: facts.Reading{
		Agent: s.agent.ID, Kind: kind, Activation: activation, Bytes: doc.Bytes,
	}}
	s.items = append(s.items, it)
	if doc.Problem != nil {
		it.doubt("unreadable", doc.Problem.Detail, "")
	}
	return it
}

// addReadable is add for callers that go on to look at the text: it returns nil if there is none.
func (s *site) addReadable(path string, kind facts.Kind, activation facts.Activation) *item {
	if it := s.add(path, kind, activation); it != nil && it.doc.Problem == nil {
		return it
	}
	return nil
}

// plain adds a file that is always on and has no frontmatter to the agent.
func (s *site) plain(path string) *item { return s.instructions(path, false) }

// instructions is plain, with a say in whether the file's includes are left as they stand.
func (s *site) instructions(path string, verbatim bool) *item {
	it := s.add(path, facts.KindInstructions, facts.Always)
	switch {
	case it == nil:
	case it.doc.Problem == nil:
		it.verbatim = verbatim
		s.expand(it, 0)
	case it.doc.Problem.Cause == "outside":
		it.Activation, it.Obstacle, it.why = facts.Always, nil, "counted by size, not read"
		it.text = placeholder(it.doc.Bytes)
	}
	return it
}

// verbatimFile adds a file that the agent opens when it needs it, and takes as it stands.
func (s *site) verbatimFile(path string, kind facts.Kind) *item {
	it := s.addReadable(path, kind, facts.OnDemand)
	if it != nil {
		it.verbatim = true
		s.expand(it, 0)
	}
	return it
}

// plains adds those of the named files that exist in dir.
func (s *site) plains(dir string, names ...string) (added []*item) {
	for i, name := range names {
		if s.Store.Has(dir, name, s.scope) && !slices.Contains(names[:i], name) {
			if it := s.plain(filepath.Join(dir, name)); it != nil {
				added = append(added, it)
			}
		}
	}
	return added
}

// block says that the agent will not load the item.
func (it *item) block(cause, detail, instead string) {
	it.Activation, it.Obstacle = facts.Never, &facts.Obstacle{Cause: cause, Detail: detail, Instead: instead}
	it.Cut = nil // what does not load loses nothing
}

// doubt says that the agent may not load the item.
func (it *item) doubt(cause, detail, instead string) {
	it.block(cause, detail, instead)
	it.Activation = facts.MayLoad
}

// saveHomeReading keeps later changes to a file of the home out of its facts, and in this project's
// context alone. A repository may switch such a file off, but that must not hide the file's faults.
func (it *item) saveHomeReading() {
	if it.folder == "" && it.homeReading == nil {
		it.homeReading = new(it.Reading)
	}
}

// switchOff is block on the word of a settings file or manifest of the given scope.
func (it *item) switchOff(cause, detail string, by facts.Scope) {
	if by == facts.ScopeWorkspace {
		it.saveHomeReading()
	}
	it.block(cause, detail, "")
	it.visited = nil
}

func (it *item) yieldTo(winner *item) {
	it.block("overridden", winner.doc.Path+" takes its place", winner.doc.Path)
}

func firstWins(items []*item) {
	for _, it := range items {
		if it.doc != items[0].doc {
			it.yieldTo(items[0])
		}
	}
}

// mayLoad marks files that only some form of the agent is known to read. That is no fault of theirs.
func mayLoad(items []*item, why string) {
	for _, it := range items {
		it.Activation, it.why = facts.MayLoad, why
	}
}

// misplace adds a file that sits where the agent does not look, and names the place where it would load.
func (s *site) misplace(path string, kind facts.Kind, cause, detail, instead string) *item {
	it := s.addReadable(path, kind, facts.Never)
	if it != nil {
		it.block(cause, detail, s.Store.Name(instead, s.scope))
	}
	return it
}

// suspect is misplace for a place of which it is not known whether the agent looks there.
func (s *site) suspect(path string, kind facts.Kind, cause, detail, instead string) {
	if it := s.misplace(path, kind, cause, detail, instead); it != nil {
		it.Activation = facts.MayLoad
	}
}

// field returns a frontmatter value that is a string.
func (it *item) field(name string) string {
	value, _ := it.doc.Frontmatter.Fields[name].(string)
	return value
}

func (it *item) isBlank() bool { return it.doc.Problem == nil && strings.TrimSpace(it.text) == "" }

func (it *item) flag(name string) bool { return strings.EqualFold(it.field(name), "true") }

// readsHeader notes that the agent parses the item's frontmatter as YAML, and blocks it if it cannot.
func (it *item) readsHeader() bool {
	it.Expects.Frontmatter, it.Expects.YAML = true, true
	if it.doc.Frontmatter.State == markdown.Invalid {
		it.block("frontmatter", "its frontmatter does not parse", "")
	}
	return it.Obstacle == nil
}

// files lists the files at any depth below dir that have one of the endings.
func (s *site) files(dir string, endings ...string) []memory.Entry {
	return slices.DeleteFunc(s.Store.Walk(dir, s.scope), func(e memory.Entry) bool { return !hasEnding(e.Name, endings) })
}

func hasEnding(name string, endings []string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(strings.ToLower(name), ending) })
}

// proseEndings are what people give a rule when they do not give it the right one.
var proseEndings = []string{".md", ".mdc", ".mdx", ".markdown", ".txt"}

func isReadme(name string) bool { return strings.HasPrefix(strings.ToLower(name), "readme") }

// stem is a file's name without its prose endings.
func stem(name string) string {
	for hasEnding(name, proseEndings) {
		name = strings.TrimSuffix(name, filepath.Ext(name))
	}
	return name
}

// resource reads a file for its secrets only.
func (s *site) resource(path string) *memory.Document {
	return s.Store.OpenIfText(path, s.scope, facts.KindResource)
}
