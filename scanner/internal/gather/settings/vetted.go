package settings

import (
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/agents"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/registry"
)

// openVetted finds what the skills and plugins in the scanned folder would run and allow, once they were installed.
func (o *opener) openVetted() {
	const scope = facts.ScopeWorkspace
	files, places := o.store.Walk(o.store.Start, scope), o.agent.Config.Places
	header := slices.IndexFunc(places, func(p registry.Place) bool { return p.Role == registry.SkillFile })
	for _, entry := range files {
		if header >= 0 && entry.Name == "SKILL.md" && !o.isInstalled(entry, places[header]) {
			o.open(entry, scope, file{place: &places[header]})
		}
	}
	for _, dir := range foldersOf(files, o.store.Start) {
		exists := func(name string) bool { return o.store.Has(dir, name, scope) }
		isAnyPlugin := func(a registry.Agent) bool { return agents.IsPlugin(a.Config, exists) }
		// The agent that runs a skill's header also takes a plugin without a manifest.
		isBare := header >= 0 && exists("skills") && !registry.IsAgentFolder(filepath.Base(dir)) && !slices.ContainsFunc(registry.Agents(), isAnyPlugin)
		if isBare || isAnyPlugin(*o.agent) {
			o.openAll(dir, scope, file{plugin: dir}, func(p registry.Paths) []string { return p.Plugin })
		}
	}
}

// isInstalled says whether the agent finds a file where it lies, and so opens it with its project.
func (o *opener) isInstalled(entry memory.Entry, place registry.Place) bool {
	name, _ := o.store.InRepo(entry.Path)
	return slices.ContainsFunc(place.Project, func(pattern string) bool { return doublestar.MatchUnvalidated("**/"+pattern, name) })
}

// foldersOf lists top and the folders below it that lead to files.
func foldersOf(files []memory.Entry, top string) []string {
	folders, seen := []string{top}, map[string]bool{top: true}
	for _, entry := range files {
		for dir := filepath.Dir(entry.Path); !seen[dir]; dir = filepath.Dir(dir) {
			folders, seen[dir] = append(folders, dir), true
		}
	}
	return folders
}
