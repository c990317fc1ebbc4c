package agents

import "agy-audit/scanner/internal/registry"

const cursorDenials = "a beforeShellExecution hook, or for the CLI permissions.deny in .cursor/cli.json"

// Source: cursor.com/docs, hooks, MCP and permissions, October 2026. How strictly it parses is not known.
var cursorConfig = registry.Config{
	Places: withPluginParts(
		registry.Place{Paths: inOwnFolders(".cursor", "hooks.json"), Role: registry.HooksFile, Syntax: registry.JSONC, Sections: holding(registry.Hooks, "hooks")},
		registry.Place{Paths: inOwnFolders(".cursor", "mcp.json"), Role: registry.ServersFile, Syntax: registry.JSONC, Sections: holding(registry.Servers, "mcpServers")},
		registry.Place{Paths: inOwnFolders(".cursor", "permissions.json"), Role: registry.PermissionsFile, Syntax: registry.JSONC, Sections: sections{
			{Key: "terminalAllowlist", Holds: registry.AllowedCommands},
			{Key: "mcpAllowlist", Holds: registry.Allowed},
			{Key: "{terminalDenylist,denylist,deny}", Holds: registry.DeniedCommands, Instead: cursorDenials},
			{Key: "mcpDenylist", Holds: registry.Denied, Instead: cursorDenials},
			{Key: "permissions.deny", Holds: registry.Denied, Instead: cursorDenials},
		}},
		registry.Place{Paths: inOwnFolders(".cursor", "{cli,cli-config}.json"), Role: registry.SettingsFile, Syntax: registry.JSONC, Sections: holding(registry.RuleLists, "permissions")},
		registry.Place{Paths: inOwnFolders(".cursor", "{environment,worktrees,sandbox,settings}.json"), Role: registry.SettingsFile},
		registry.Place{Paths: everywhere(".cursor", "agents/**/*.md"), Role: registry.SubagentFile, Syntax: registry.Frontmatter},
		registry.Place{Paths: inOwnFolders(".cursor", "commands/**/*.md"), Role: registry.PromptFile},
	),
	Plugins:          paths{Home: list("plugins/cache/*/*/*", "plugins/local/*")},
	Blankets:         map[string]string{"*:*": grantsServers},
	ShellTools:       list("terminalAllowlist", "Shell"),
	ProjectVariables: list("CURSOR_PROJECT_DIR", "CLAUDE_PROJECT_DIR"),
}
