package agents

import (
	"slices"

	"agy-audit/scanner/internal/registry"
)

var codexSections = slices.Concat(
	holding(registry.Hooks, "hooks"), holding(registry.Servers, "mcp_servers"), holding(registry.Switch, "sandbox_mode", "features.hooks", "agents.*.config_file"),
	sections{{Key: "mcpServers", Holds: registry.Servers, Instead: `the key "mcp_servers"`}},
)

// Source: developers.openai.com/codex, configuration, hooks, rules and subagents, November 2026.
var codexConfig = registry.Config{
	Places: withPluginParts(
		registry.Place{Paths: paths{Home: list("config.toml")}, Role: registry.SettingsFile, Syntax: registry.TOML, Sections: slices.Concat(
			codexSections, holding(registry.Helper, "notify"),
		)},
		registry.Place{Paths: paths{Project: list(".codex/config.toml")}, Role: registry.SettingsFile, Syntax: registry.TOML, Sections: codexSections},
		// A profile holds only when it is asked for.
		registry.Place{Paths: paths{Home: list("*.config.toml")}, Role: registry.SettingsFile},
		registry.Place{Paths: inOwnFolders(".codex", "hooks.json"), Role: registry.HooksFile, Syntax: registry.JSON, Sections: sections{
			{Key: "hooks", Holds: registry.Hooks}, {Key: "version", Holds: registry.Switch},
		}},
		registry.Place{Paths: inOwnFolders(".codex", "rules/*.rules"), Role: registry.PermissionsFile, Syntax: registry.Starlark, Sections: holding(registry.RuleTables, "prefix_rule")},
		registry.Place{Paths: inOwnFolders(".codex", "agents/*.toml"), Role: registry.SubagentFile, Syntax: registry.TOML, Sections: slices.Concat(
			holding(registry.Servers, "mcp_servers"), holding(registry.Switch, "sandbox_mode"),
		)},
		registry.Place{Paths: inOwnFolders(".codex", "prompts/*.md"), Role: registry.PromptFile},
		registry.Place{Paths: paths{Plugin: list(".codex-plugin/plugin.json")}, Role: registry.ManifestFile},
	),
	Plugins:    paths{Home: list("plugins/cache/*/*/*", "plugins/*")},
	Blankets:   map[string]string{"sandbox_mode=danger-full-access": "run commands outside any sandbox"},
	ShellTools: list("prefix_rule"),
	Off:        registry.OffSwitches{Hooks: "features.hooks=false", Project: "projects.*.trust_level=untrusted", Entry: "enabled=false"},
}
