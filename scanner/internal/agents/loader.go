package agents

import (
	"slices"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
)

// loader gathers one agent's files.
type loader struct {
	*layout
	agent  *agent
	result *Result
	// configured and lists hold what the agent's own settings say.
	configured map[string]int
	lists      map[string][]string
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
	hides []string
}

// listFileNames is the list of further file names that an agent was configured to read.
const listFileNames = "file names"

func (l *loader) load() {
	l.sites = map[string]*site{}
	home := &site{loader: l, scope: facts.ScopeGlobal, dir: l.Store.Home}
	if l.Global {
		l.configure(home)
	}
	if l.Tree != nil {
		l.configure(l.projectSite("."))
	}
	// The home goes first, so that a file reached both ways keeps its name in the home.
	if l.Global {
		l.sites[""] = home
		l.agent.global(home)
	}
	folders := l.foldersWith(slices.Concat(l.agent.markers, l.agent.shared, l.lists[listFileNames]))
	for _, folder := range folders {
		l.sites[folder] = l.projectSite(folder)
		l.agent.folder(l.sites[folder])
	}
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
	recordReading(it.doc, it.Reading)
	if it.Activation == facts.Never {
		return
	}
	for _, doc := range it.inlined {
		recordReading(doc, facts.Reading{Agent: l.agent.ID, Kind: facts.KindInclude, Activation: it.Activation, Bytes: doc.Bytes})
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
