package agents

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/registry"
)

const (
	// packedSkills are where a pack or a marketplace keeps its skills. A SKILL.md elsewhere is more likely a project's sample.
	packedSkills = "{*,skills/**,*/skills/*,plugins/**/skills/*}/" + skillFile
	// plainManifest is a name that the plugins of many other programs use too, so it counts only beside one of pluginParts.
	plainManifest = "plugin.json"
)

var pluginParts = []string{"skills", "rules", "agents", "hooks.json", "mcp_config.json"}

// manifests returns the paths that mark a folder as an agent's plugin.
func manifests(config registry.Config) (all []string) {
	for _, place := range config.Places {
		if place.Role == registry.ManifestFile {
			all = append(all, place.Plugin...)
		}
	}
	return all
}

// IsPlugin says whether a folder has the manifest of one agent's plugins. exists takes a path below it.
func IsPlugin(config registry.Config, exists func(name string) bool) bool {
	return slices.ContainsFunc(manifests(config), func(name string) bool {
		return exists(name) && (name != plainManifest || slices.ContainsFunc(pluginParts, exists))
	})
}

// HasManifestFolder says whether dir holds a folder in which some agent's plugins and marketplaces describe themselves.
func HasManifestFolder(store *memory.Store, dir string, scope facts.Scope) bool {
	return slices.ContainsFunc(registry.Agents(), func(a registry.Agent) bool {
		return slices.ContainsFunc(manifests(a.Config), func(name string) bool { return store.Has(dir, path.Dir(name), scope) })
	})
}

// IsPack says whether a folder is a plugin, or holds skills and nothing that an agent would load there.
func IsPack(ctx context.Context, dir string) bool {
	var disk memory.Source
	exists := func(name string) bool {
		_, err := disk.Stat(filepath.Join(dir, name))
		return err == nil
	}
	// The top alone shows most projects and every home, which spares them the walk.
	top, err := disk.ListTop(ctx, dir)
	isProject := err != nil || slices.ContainsFunc(top.Files, registry.IsMemoryPath) || isAgentsOwn(dir, top)
	if slices.ContainsFunc(registry.Agents(), func(a registry.Agent) bool { return IsPlugin(a.Config, exists) }) {
		return !isProject || !exists(".git") // Many a program ships a plugin from the top of its repository.
	}
	if isProject {
		return false
	}
	tree, err := disk.ListTree(ctx, dir, func(string) bool { return false })
	return err == nil && holdsOnlySkills(tree)
}

// isAgentsOwn is true for a disk's root, an agent's folder, and a home or a project that has one at its top.
func isAgentsOwn(dir string, top *memory.Tree) bool {
	isOwn := func(name string) bool { return registry.IsAgentFolder(name) || registry.InAgentHome(name+"/-") }
	return dir == filepath.Dir(dir) || isOwn(filepath.Base(dir)) || slices.ContainsFunc(top.Dirs, isOwn)
}

func holdsOnlySkills(tree *memory.Tree) bool {
	var skills []string
	for _, name := range tree.Files {
		if path.Base(name) == skillFile && !strings.HasPrefix(name, ".") && doublestar.MatchUnvalidated(packedSkills, name) {
			skills = append(skills, path.Dir(name))
		}
	}
	return len(skills) > 0 && !slices.ContainsFunc(tree.Files, func(name string) bool {
		return registry.IsMemoryPath(name) && !slices.ContainsFunc(skills, func(skill string) bool { return within(name, skill) })
	})
}

// openPack reads every file of a folder that is vetted, and each SKILL.md in it as a skill. They enter no context.
func (l *loader) openPack() {
	s := l.projectSite(l.start)
	for _, file := range l.Store.WalkWithDependencies(l.Store.Start, s.scope) {
		if file.Name == skillFile && !file.IsDir {
			s.looseSkill(file.Path)
		} else {
			s.bundled(file)
		}
	}
}
