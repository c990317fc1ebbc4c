package agents

import "agy-audit/scanner/internal/registry"

// Source: docs.windsurf.com, hooks, MCP and workflows, August 2026. How strictly it parses is not known.
var windsurfConfig = registry.Config{
	Places: []registry.Place{
		{Paths: inOwnFolders(".windsurf", "hooks.json"), Role: registry.HooksFile, Syntax: registry.JSONC, Sections: holding(registry.Hooks, "hooks")},
		{Paths: paths{Home: list("mcp_config.json", "~/.codeium/mcp_config.json")}, Role: registry.ServersFile, Syntax: registry.JSONC, Sections: holding(registry.Servers, "mcpServers")},
		// The form of these is not documented, so they are only searched.
		{Paths: paths{Project: list(".windsurf/mcp*.json", ".devin/{config,hooks,mcp}*.json"), Home: list("~/.config/devin/{config,mcp}*.json")}, Role: registry.SettingsFile},
		{Paths: paths{Project: list(".windsurf/workflows/**/*.md"), Home: list("global_workflows/*.md")}, Role: registry.PromptFile},
	},
	Off: registry.OffSwitches{Entry: "disabled=true"},
}
