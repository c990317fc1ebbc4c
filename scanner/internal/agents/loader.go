package agents

import (
	"path/filepath"
	"slices"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
)

// loader gathers one agent's files.
type loader struct {
	*layout
	agent  *agent
	result *Result
	// configured holds the limits that the agent's own settings give.
	configured map[string]int
	// fileNames are further names of instructions that its settings give.
	fileNames []string
	// rootMarkers are the names at which its walk upward stops. Nil stops at the repository's root.
	rootMarkers []string
	// sites are the home, under "", and each project folder that adds files.
	sites map[string]*site
}

// site is the home or one project folder, with the files that it adds.
type site struct {
	*loader
	scope facts.Scope
	// dir is absolute. folder is relative to the root, and "" for the home.
	dir, folder string
	items       []*item
	// hides are names that the site's manifests switch off, wherever they come from.
	hides []hidden
}

func (l *loader) load() {
	l.sites = map[string]*site{}
	home := &site{loader: l, scope: facts.ScopeGlobal, dir: l.Store.Home}
	if l.Global {
		l.configure(home)
	}
	if l.Tree != nil {
		for _, folder := range chain(l.start) {
			l.configure(l.projectSite(folder))
		}
	}
	// The home goes first, so that a file reached both ways keeps its name in the home.
	if l.Global {
		l.sites[""] = home
		l.agent.global(home)
	}
	folders := l.foldersWith(slices.Concat(l.agent.markers, l.agent.shared, l.fileNames))
	if l.Tree != nil && !slices.Contains(folders, ".") {
		folders = slices.Insert(folders, 0, ".") // some names are read in the root alone
	}
	for _, folder := range folders {
		l.sites[folder] = l.projectSite(folder)
		l.agent.folder(l.sites[folder])
	}
	l.findPitfalls()
	l.dropReplaced()
	l.addContexts(slices.DeleteFunc(folders, func(folder string) bool { return len(l.sites[folder].items) == 0 }))
}

func (l *loader) configure(s *site) {
	if l.agent.configure != nil {
		l.agent.configure(s)
	}
}

func (l *loader) projectSite(folder string) *site {
	return &site{loader: l, scope: facts.ScopeWorkspace, dir: l.abs(folder), folder: folder}
}

func (l *loader) home() string { return l.agent.home(l.Store.Places) }

// ownFolder is where the agent keeps its settings at this site.
func (s *site) ownFolder(inProject string) string {
	if s.scope == facts.ScopeGlobal {
		return s.home()
	}
	return filepath.Join(s.dir, inProject)
}

// limit returns a limit as it holds for files of a scope.
func (l *loader) limit(name string, scope facts.Scope) int {
	if n, ok := l.RepoLimits[l.agent.ID][name]; ok && scope == facts.ScopeWorkspace {
		return n
	}
	if n, ok := l.Limits[l.agent.ID][name]; ok {
		return n
	}
	if n, ok := l.configured[name]; ok {
		return n
	}
	return l.agent.limits[name]
}

// dropReplaced forgets the obstacle of a file that loads after all, through an include or a manifest.
func (l *loader) dropReplaced() {
	inlined := map[*memory.Document]bool{}
	for _, s := range l.sites {
		for _, it := range s.items {
			for _, doc := range it.inlined {
				inlined[doc] = true
			}
		}
	}
	for _, s := range l.sites {
		s.items = slices.DeleteFunc(s.items, func(it *item) bool { return it.superseded || it.Obstacle != nil && inlined[it.doc] })
	}
}

// record gives a document, and those that it inlines, this agent's reading.
func (l *loader) record(it *item) {
	reading := it.Reading
	if it.homeReading != nil {
		reading = *it.homeReading
	}
	recordReading(it.doc, reading)
	if reading.Activation == facts.Never {
		return
	}
	for _, doc := range it.inlined {
		recordReading(doc, facts.Reading{Agent: l.agent.ID, Kind: facts.KindInclude, Activation: reading.Activation, Bytes: doc.Bytes})
	}
}

// recordReading keeps one reading for each agent: the one by which the file loads most.
func recordReading(doc *memory.Document, reading facts.Reading) {
	i := slices.IndexFunc(doc.Readings, func(r facts.Reading) bool { return r.Agent == reading.Agent })
	switch {
	case i < 0:
		doc.Readings = append(doc.Readings, reading)
	case reading.Kind == facts.KindInclude && doc.Readings[i].Kind != facts.KindInclude && doc.Readings[i].Activation != facts.Never:
	case loadsMore(reading, doc.Readings[i]), doc.Readings[i].Kind == facts.KindInclude && reading.Activation != facts.Never:
		doc.Readings[i] = reading
	}
}

var byEagerness = []facts.Activation{facts.Always, facts.OnGlob, facts.OnDemand, facts.Manual, facts.MayLoad, facts.Never}

func loadsMore(a, b facts.Reading) bool {
	return slices.Index(byEagerness, a.Activation) < slices.Index(byEagerness, b.Activation)
}

func (l *loader) addGap(path, reason, detail string) {
	l.result.Gaps = append(l.result.Gaps, facts.Gap{Path: path, Reason: reason, Detail: detail})
}
