package agents

import (
	"slices"

	"agy-audit/scanner/internal/registry"
)

// Source: antigravity.google/docs, hooks, MCP, permissions and subagents, November 2026.
var antigravityConfig = registry.Config{
	Places: []registry.Place{
		{Paths: inCustomFolders("hooks.json"), Role: registry.HooksFile, Syntax: registry.JSON, Sections: holding(registry.NamedHooks, "")},
		{Paths: inCustomFolders("mcp_config.json"), Role: registry.ServersFile, Syntax: registry.JSON, Sections: holding(registry.Servers, "mcpServers")},
		// The IDE's older file, of which it is not known how strictly it is read.
		{Paths: paths{Home: list("antigravity*/mcp_config.json")}, Role: registry.SettingsFile, Syntax: registry.JSONC, Sections: holding(registry.Servers, "mcpServers")},
		{Paths: paths{Home: list("antigravity-cli/settings.json")}, Role: registry.SettingsFile, Syntax: registry.JSONC, Sections: slices.Concat(
			holding(registry.RuleLists, "permissions"),
			holding(registry.Switch, "toolPermission", "allowNonWorkspaceAccess"),
			holding(registry.Helper, "statusLine.command"),
			sections{{Key: "hooks", Holds: registry.NamedHooks, Instead: "~/.gemini/config/hooks.json"}},
		)},
		{Paths: paths{Home: list("config/config.json")}, Role: registry.SettingsFile, Syntax: registry.JSONC, Sections: sections{
			{Key: "userSettings.globalPermissionGrants", Holds: registry.RuleLists},
			{Key: "userSettings.permissions", Holds: registry.RuleLists, Instead: "userSettings.globalPermissionGrants"},
		}},
		// The key of a project's grants is not documented.
		{Paths: paths{Home: list("config/projects/*.json")}, Role: registry.SettingsFile, Syntax: registry.JSONC, Sections: holding(registry.RuleLists, "**")},
		{Paths: paths{Project: list(".gemini/config.json")}, Role: registry.SettingsFile, Syntax: registry.JSONC},
		{
			Paths: paths{Project: below(customFolders, "settings.json"), Home: list("config/settings.json")}, Role: registry.SettingsFile, Syntax: registry.JSONC,
			Instead: "hooks.json in the same folder", Sections: holding(registry.NamedHooks, "hooks"),
		},
		{
			Paths: paths{Plugin: list("hooks/hooks.json")}, Role: registry.HooksFile, Syntax: registry.JSON,
			Instead: "hooks.json at the plugin's top", Sections: holding(registry.NamedHooks, "hooks|"),
		},
		{
			Paths: paths{Project: below(customFolders, "{.mcp,mcp}.json"), Plugin: list(".mcp.json")}, Role: registry.ServersFile, Syntax: registry.JSON,
			Instead: "mcp_config.json in the same folder", Sections: holding(registry.Servers, "mcpServers"),
		},
		{Paths: inCustomFolders("agents/*.md", "agents/*/agent.md"), Role: registry.SubagentFile, Syntax: registry.Frontmatter, Sections: slices.Concat(
			holding(registry.Servers, "mcpServers"), holding(registry.NamedHooks, "hooks"), holding(registry.Switch, "commandExecutionPolicy"),
		)},
		{Paths: paths{Plugin: list("plugin.json", ".antigravity-plugin/plugin.json", ".gemini-plugin/plugin.json")}, Role: registry.ManifestFile, Syntax: registry.JSON},
		{Paths: paths{Plugin: list("{skills,rules,commands,hooks,scripts}/**/*")}, Role: registry.OtherFile},
	},
	Plugins: paths{Project: below(customFolders, "plugins/*"), Home: list("{config,antigravity-cli}/plugins/*")},
	Blankets: map[string]string{
		"toolPermission=always-proceed": grantsEverything,
		"allowNonWorkspaceAccess=true":  "reach files outside the workspace",
		"commandExecutionPolicy=eager":  grantsCommands,
		"commandExecutionPolicy=auto":   "run the commands that it judges harmless",
		"write_file(*)":                 "write any file",
		"read_url(*)":                   "reach any host",
		"mcp(*)":                        grantsServers,
	},
	ShellTools:     list("command", "unsandboxed"),
	Off:            registry.OffSwitches{Entry: "disabled=true"},
	HooksRunBeside: true,
}

// inCustomFolders are the same patterns below each customization folder and in a plugin.
func inCustomFolders(patterns ...string) paths {
	return paths{Project: below(customFolders, patterns...), Home: below(list("config"), patterns...), Plugin: patterns}
}
