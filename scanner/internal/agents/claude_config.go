package agents

import (
	"slices"

	"agy-audit/scanner/internal/registry"
)

var claudeSections = slices.Concat(
	holding(registry.Hooks, "hooks"),
	holding(registry.RuleLists, "permissions"),
	holding(registry.Switch, "permissions.defaultMode", "enableAllProjectMcpServers", "disableAllHooks", "env.ANTHROPIC_BASE_URL",
		"env.{NODE_OPTIONS,BASH_ENV,LD_PRELOAD,DYLD_INSERT_LIBRARIES,HTTPS_PROXY}"),
	holding(registry.Helper, "{apiKeyHelper,awsAuthRefresh,awsCredentialExport,otelHeadersHelper}", "{statusLine,fileSuggestion}.command"),
	sections{
		{Key: "mcpServers", Holds: registry.Servers, Instead: claudeServers},
		{Key: "", Holds: registry.RuleLists, Instead: `the key "permissions"`},
		{Key: "[A-Z]*", Holds: registry.StrayEvent, Instead: claudeHooks},
		// Other events may be parked under another key. These two make it refuse the file.
		{Key: "*.{PreToolUse,PermissionRequest}", Holds: registry.StrayEvent, Instead: claudeHooks},
		{Key: "*.*.{PreToolUse,PermissionRequest}", Holds: registry.StrayEvent, Instead: claudeHooks},
	},
)

const (
	claudeServers = `.mcp.json at the project's root, or with "claude mcp add"`
	claudeHooks   = `the key "hooks" at the top of this file`
)

// Source: code.claude.com/docs, settings, hooks, MCP, subagents and plugins, August 2026.
var claudeConfig = registry.Config{
	Places: withPluginParts(
		registry.Place{Paths: inOwnFolders(".claude", "settings.json"), Role: registry.SettingsFile, Syntax: registry.JSON, Sections: claudeSections},
		registry.Place{Paths: inOwnFolders(".claude", "settings.local.json"), Role: registry.SettingsFile, Syntax: registry.JSON, Sections: claudeSections, Local: true},
		registry.Place{Paths: paths{Project: list(".mcp.json"), Home: list("~/.mcp.json")}, Role: registry.ServersFile, Syntax: registry.JSON, Sections: sections{
			{Key: "mcpServers", Holds: registry.Servers}, {Key: "servers", Holds: registry.Servers, Instead: `the key "mcpServers"`},
			{Key: "", Holds: registry.StrayServers, Instead: `the key "mcpServers" at the top of this file`},
		}},
		registry.Place{
			Paths: inOwnFolders(".claude", "{.mcp,mcp}.json"), Role: registry.ServersFile, Syntax: registry.JSON,
			Instead: claudeServers, Sections: holding(registry.Servers, "mcpServers"),
		},
		registry.Place{
			Paths: inOwnFolders(".claude", "hooks.json", "hooks/hooks.json"), Role: registry.HooksFile, Syntax: registry.JSON,
			Instead: `"hooks" in .claude/settings.json`, Sections: holding(registry.Hooks, "hooks|"),
		},
		registry.Place{Paths: paths{Plugin: list("agents/**/*.md")}, Role: registry.SubagentFile, Syntax: registry.Frontmatter, Sections: sections{
			{Key: "hooks", Holds: registry.Hooks, Instead: "the plugin's hooks/hooks.json"},
			{Key: "mcpServers", Holds: registry.Servers, Instead: "the plugin's .mcp.json"},
			{Key: "permissionMode", Holds: registry.Switch, Instead: "a copy of the subagent in .claude/agents"},
		}},
		registry.Place{Paths: inOwnFolders(".claude", "agents/**/*.md"), Role: registry.SubagentFile, Syntax: registry.Frontmatter, Sections: slices.Concat(
			holding(registry.Hooks, "hooks"), holding(registry.Servers, "mcpServers"), holding(registry.Switch, "permissionMode"),
		)},
		registry.Place{Paths: everywhere(".claude", "output-styles/*.md"), Role: registry.PromptFile},
		registry.Place{Paths: inOwnFolders(".claude", "skills/*/SKILL.md", "commands/**/*.md"), Role: registry.SkillFile, Syntax: registry.Frontmatter, Sections: slices.Concat(
			holding(registry.Hooks, "hooks"), holding(registry.Allowed, "allowed-tools"),
		)},
		registry.Place{Paths: paths{Plugin: list("{settings,.lsp}.json")}, Role: registry.SettingsFile},
		registry.Place{Paths: paths{Plugin: list(".claude-plugin/plugin.json")}, Role: registry.ManifestFile, Syntax: registry.JSON, Sections: slices.Concat(
			holding(registry.Hooks, "hooks"), holding(registry.Servers, "mcpServers"),
		)},
	),
	Plugins: paths{Home: list("plugins/cache/*/*/*", "plugins/{cache,local}/*", "plugins/repos/*/*", "plugins/*")},
	Closed:  list("~/.claude.json", ".claude.json"),
	Blankets: map[string]string{
		"permissions.defaultMode=bypassPermissions": grantsEverything,
		"permissionMode=bypassPermissions":          grantsEverything,
		"enableAllProjectMcpServers=true":           "start any server in a project's .mcp.json",
	},
	ShellTools:       list("Bash", "PowerShell"),
	ExactRules:       true,
	Off:              registry.OffSwitches{Hooks: "disableAllHooks=true", Plugin: "enabledPlugins.*=false", ServerList: "disabledMcpjsonServers"},
	ProjectVariables: list("CLAUDE_PROJECT_DIR"),
}
