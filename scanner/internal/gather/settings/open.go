// Package settings is the stage that reads what the agents are set to run and allow:
// hooks, MCP servers, permission rules and subagents. It runs none of it.
package settings

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/agents"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/registry"
)

// file is a file of settings or a prompt, as one agent finds it.
type file struct {
	agent *registry.Agent
	place *registry.Place
	doc   *memory.Document
	// path is where the agent finds it, which may be a link.
	path string
	// project is the folder that it serves, and plugin that of the plugin that brings it. Either may be empty.
	project, plugin string
}

// opener finds one agent's files.
type opener struct {
	*stage
	agent *registry.Agent
	seen  map[*memory.Document]bool
	files []file
}

// openFiles opens each agent's settings and prompts, the home's first. Unless the request names agents it takes
// all, in use or not: a server's key or a planted hook is no safer for being the only sign of its agent.
func (s *stage) openFiles() (byAgent [][]file) {
	all, foldersWith := registry.Agents(), agents.FoldersWith(s.Loading)
	for i := range all {
		if len(s.Loading.Agents) > 0 && !slices.Contains(s.Loading.Agents, all[i].ID) {
			continue
		}
		o := &opener{stage: s, agent: &all[i], seen: map[*memory.Document]bool{}}
		if s.Loading.Global {
			o.openHome()
		}
		if s.Loading.WholeSkill {
			o.openVetted() // first, as a plugin's file may have the name of a project's and another form
		}
		for _, folder := range foldersWith(firstSteps(o.agent.Config)) {
			dir := filepath.Join(o.store.Root, folder)
			o.openAll(dir, facts.ScopeWorkspace, file{project: dir}, func(p registry.Paths) []string { return p.Project })
		}
		byAgent = append(byAgent, o.files)
	}
	return byAgent
}

// firstSteps are the names by which a project's folder is known to hold some of the files.
func firstSteps(config registry.Config) (names []string) {
	for _, place := range config.Places {
		for _, pattern := range place.Project {
			if first, _, _ := strings.Cut(pattern, "/"); !slices.Contains(names, first) {
				names = append(names, first)
			}
		}
	}
	return names
}

func (o *opener) openHome() {
	home := agents.Home(o.agent.ID, o.store.Places)
	o.openAll(home, facts.ScopeGlobal, file{}, func(p registry.Paths) []string { return p.Home })
	for _, closed := range o.find(home, o.agent.Config.Closed, facts.ScopeGlobal) {
		if !o.store.Excludes(closed.Path, facts.ScopeGlobal) {
			o.AddGap(o.store.InHome(closed.Path), "sign-in file", "it is never opened, so the servers, approvals and keys in it were not checked")
		}
	}
}

// openAll opens the files below dir, and those of the plugins there.
func (o *opener) openAll(dir string, scope facts.Scope, origin file, patterns func(registry.Paths) []string) {
	for i := range o.agent.Config.Places {
		origin.place = &o.agent.Config.Places[i]
		for _, entry := range o.find(dir, patterns(origin.place.Paths), scope) {
			o.open(entry, scope, origin)
		}
	}
	for _, plugin := range o.find(dir, patterns(o.agent.Config.Plugins), scope) {
		if plugin.IsDir {
			o.openAll(plugin.Path, scope, file{project: origin.project, plugin: plugin.Path}, func(p registry.Paths) []string { return p.Plugin })
		}
	}
}

func (o *opener) open(entry memory.Entry, scope facts.Scope, f file) {
	kind := f.place.Role.Kind()
	switch {
	case entry.IsDir:
	case kind == facts.KindResource:
		f.doc = o.store.OpenIfText(entry.Path, scope, kind)
	default:
		f.doc = o.store.Open(entry.Path, scope, kind)
	}
	if f.doc == nil && f.place.Role == registry.OtherFile {
		if gap, ok := agents.UnreadPart(o.store, entry, scope, "plugin"); ok {
			o.Gaps = append(o.Gaps, gap)
		}
	} else if f.doc != nil && !o.seen[f.doc] {
		o.seen[f.doc], f.agent, f.path = true, o.agent, entry.Path
		o.files = append(o.files, f)
	}
}

func (o *opener) find(dir string, patterns []string, scope facts.Scope) (found []memory.Entry) {
	for _, pattern := range patterns {
		if inHome, ok := strings.CutPrefix(pattern, "~/"); ok {
			found = append(found, o.match(o.store.Home, inHome, scope)...)
		} else {
			found = append(found, o.match(dir, pattern, scope)...)
		}
	}
	return found
}

// match goes through the store, so that drafts and commits are seen, and a folder that cannot be read is reported.
func (o *opener) match(dir, pattern string, scope facts.Scope) (found []memory.Entry) {
	step, rest, deeper := strings.Cut(pattern, "/")
	if step == "**" {
		return slices.DeleteFunc(o.store.WalkWithDependencies(dir, scope), func(e memory.Entry) bool { return !doublestar.MatchUnvalidated(rest, e.Name) })
	}
	for _, entry := range o.store.List(dir, scope) {
		switch {
		case !doublestar.MatchUnvalidated(step, entry.Name):
		case deeper:
			found = append(found, o.match(entry.Path, rest, scope)...)
		default:
			found = append(found, entry)
		}
	}
	return found
}
