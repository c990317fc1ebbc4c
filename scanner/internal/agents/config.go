package agents

import (
	"slices"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/registry"
)

// What a blanket approval lets an agent do.
const (
	grantsEverything = "use any tool"
	grantsCommands   = "run any command"
	grantsServers    = "call any tool of any MCP server"
)

type (
	paths    = registry.Paths
	sections = []registry.Section
)

func list(patterns ...string) []string { return patterns }

// inOwnFolders are the same patterns below an agent's folder in a project, and below that in the home.
func inOwnFolders(folder string, patterns ...string) paths {
	return paths{Project: below(list(folder), patterns...), Home: patterns}
}

// everywhere is inOwnFolders, and the same in a plugin.
func everywhere(folder string, patterns ...string) paths {
	return paths{Project: below(list(folder), patterns...), Home: patterns, Plugin: patterns}
}

func below(folders []string, patterns ...string) (all []string) {
	for _, folder := range folders {
		for _, pattern := range patterns {
			all = append(all, folder+"/"+pattern)
		}
	}
	return all
}

func holding(content registry.Content, keys ...string) (all sections) {
	for _, key := range keys {
		all = append(all, registry.Section{Key: key, Holds: content})
	}
	return all
}

// withPluginParts adds the layout that the plugins of several agents have in common.
func withPluginParts(places ...registry.Place) []registry.Place {
	return slices.Concat(places, []registry.Place{
		{Paths: paths{Plugin: list("hooks/hooks.json", "hooks.json")}, Role: registry.HooksFile, Syntax: registry.JSON, Sections: holding(registry.Hooks, "hooks")},
		{Paths: paths{Plugin: list("{.mcp,mcp}.json")}, Role: registry.ServersFile, Syntax: registry.JSON, Sections: holding(registry.Servers, "mcpServers|")},
		{Paths: paths{Plugin: list("commands/**/*.md")}, Role: registry.PromptFile},
		{Paths: paths{Plugin: list("{skills,rules,hooks,scripts,bin}/**/*")}, Role: registry.OtherFile},
	})
}

// FoldersWith lists the project's folders above and below the start that hold one of names, parents first.
func FoldersWith(request Request) func(names []string) []string {
	return newLayout(request).foldersWith
}

// inertEndings are those of pictures, fonts and the like, which no agent runs.
var inertEndings = []string{".png", ".jpg", ".jpeg", ".gif", ".webp", ".ico", ".ttf", ".otf", ".woff", ".woff2", ".ds_store"}

// UnreadPart describes what a skill or a plugin holds that is no text, if that is worth listing as not read.
func UnreadPart(store *memory.Store, part memory.Entry, scope facts.Scope, owner string) (facts.Gap, bool) {
	gap := facts.Gap{Path: store.Name(part.Path, scope), Reason: "binary", Detail: "a " + owner + "'s file that is not text"}
	if part.IsDir {
		gap.Reason, gap.Detail = "dependencies", "a "+owner+"'s folder of other people's code"
	}
	return gap, !hasEnding(part.Path, inertEndings) && !store.Excludes(part.Path, scope) && !store.Excludes(store.Source.Resolved(part.Path), scope)
}

// bundled reads any file of a skill. One that is not text, or a folder of dependencies, is listed as not read.
func (s *site) bundled(part memory.Entry) {
	if !part.IsDir && s.resource(part.Path) != nil {
		return
	}
	if gap, ok := UnreadPart(s.Store, part, s.scope, "skill"); ok {
		s.addGap(gap.Path, gap.Reason, gap.Detail)
	}
}
