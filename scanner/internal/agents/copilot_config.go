package agents

import "agy-audit/scanner/internal/registry"

// Source: GitHub's docs on Copilot CLI and microsoft/vscode-docs, October 2026.
var copilotConfig = registry.Config{
	Places: withPluginParts(
		registry.Place{Paths: inOwnFolders(".github", "hooks/*.json"), Role: registry.HooksFile, Syntax: registry.JSON, Sections: holding(registry.Hooks, "hooks")},
		registry.Place{
			Paths: paths{Project: list(".github/mcp.json", ".vscode/mcp.json", ".copilot/mcp-config.json"), Home: list("mcp-config.json")},
			Role:  registry.ServersFile, Syntax: registry.JSONC, Sections: holding(registry.Servers, "{mcpServers,servers}"),
		},
		registry.Place{Paths: inOwnFolders(".github/copilot", "settings{,.local}.json"), Role: registry.SettingsFile, Syntax: registry.JSONC, Sections: holding(registry.Hooks, "hooks")},
		registry.Place{Paths: paths{Home: list("{permissions,lsp}-config.json"), Plugin: list("plugin.json")}, Role: registry.SettingsFile},
		registry.Place{Paths: everywhere(".github", "agents/*.md"), Role: registry.SubagentFile, Syntax: registry.Frontmatter, Sections: holding(registry.Servers, "mcp-servers")},
		registry.Place{Paths: inOwnFolders(".github", "prompts/**/*.prompt.md", "chatmodes/*.chatmode.md"), Role: registry.PromptFile},
	),
	Plugins: paths{Home: list("installed-plugins/*/*")},
	Closed:  list("config.json"),
}
