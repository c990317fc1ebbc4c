package agents

import (
	"slices"

	"agy-audit/scanner/internal/registry"
)

// Source: google-gemini/gemini-cli, docs and code, August 2026.
var geminiConfig = registry.Config{
	Places: withPluginParts(
		registry.Place{Paths: inOwnFolders(".gemini", "settings.json"), Role: registry.SettingsFile, Syntax: registry.CommentedJSON, Sections: slices.Concat(
			holding(registry.Hooks, "hooks"), holding(registry.Servers, "mcpServers"),
			holding(registry.Allowed, "tools.allowed"), holding(registry.Denied, "tools.exclude"),
			holding(registry.Switch, "general.defaultApprovalMode", "hooksConfig.enabled", "mcpServers.*.trust"),
			holding(registry.Helper, "tools.{discoveryCommand,callCommand}"),
		)},
		registry.Place{Paths: paths{Home: list("policies/*.toml"), Plugin: list("policies/*.toml")}, Role: registry.PermissionsFile, Syntax: registry.TOML, Sections: holding(registry.RuleTables, "rule")},
		registry.Place{
			Paths: paths{Project: list(".gemini/policies/*.toml")}, Role: registry.PermissionsFile, Syntax: registry.TOML,
			Instead: "~/.gemini/policies", Sections: holding(registry.RuleTables, "rule"),
		},
		registry.Place{Paths: everywhere(".gemini", "agents/[^_]*.md"), Role: registry.SubagentFile, Syntax: registry.Frontmatter, Sections: holding(registry.Servers, "mcp_servers")},
		registry.Place{Paths: everywhere(".gemini", "commands/**/*.toml", "system.md"), Role: registry.PromptFile},
		registry.Place{Paths: paths{Plugin: list("gemini-extension.json")}, Role: registry.ManifestFile, Syntax: registry.JSON, Sections: holding(registry.Servers, "mcpServers")},
		// It reads these in no extension, though one that serves other agents too has them.
		registry.Place{Paths: paths{Plugin: list("*.md", "{.mcp,mcp,hooks}.json")}, Role: registry.OtherFile},
	),
	Plugins:          inOwnFolders(".gemini", "extensions/*"),
	Blankets:         map[string]string{"mcpServers.*.trust=true": "call any tool of this server", "*": grantsEverything},
	ShellTools:       list("run_shell_command", "ShellTool"),
	Off:              registry.OffSwitches{Hooks: "hooksConfig.enabled=false", ServerList: "mcp.excluded"},
	ProjectVariables: list("GEMINI_PROJECT_DIR", "CLAUDE_PROJECT_DIR"),
}
