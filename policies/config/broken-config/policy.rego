# METADATA
# title: Hook, server or subagent does not work
# description: The agent drops a hook, an MCP server or a subagent, or the whole file that holds it.
# custom:
#   severity: error
#   precision: high
#   needs: [config_files.faults, hooks, servers, subagents, switches, permissions.written]
#   action: review-automation
package agy.policies["broken-config"]

import data.agy.lib
import data.agy.lib.config
import data.agy.lib.hooks
import data.agy.lib.names
import data.agy.lib.servers
import data.agy.lib.subagents

findings contains finding if some finding in ((hooks.faults | servers.faults) | subagents.faults)

findings contains finding if {
	some file in input.config_files
	[file.agent, file.role] != ["antigravity", "manifest"] # misplaced-file reports those
	some fault in file.faults
	[severity, effect] := consequence(file, fault)

	finding := config.about(file, fault.line, [fault.cause, object.get(fault, "key", "")], severity, [
		$"{file.agent_name} {effect}: {fault.detail}.",
		remedies[fault.cause],
	])
}

# Entries where the agent does not look, unless it has the same from a place where it does.
findings contains finding if {
	some noun, entries in {"hook": [hook | some hook in input.hooks], "server": [server | some server in input.servers]}
	read := {identity(entry) | some entry in entries; not entry.instead}
	served := {[entry.agent, entry.plugin] | some entry in entries; not entry.instead; entry.agent != "claude"}
	some stray in {[entry.agent, entry.path] | some entry in entries; entry.instead}
	lost := [entry |
		some entry in entries
		[entry.agent, entry.path] == stray
		entry.instead
		not spoils_file(entry)
		not identity(entry) in read
		not [entry.agent, object.get(entry, "plugin", "")] in served
	]
	first := lost[0]

	finding := config.about(first, first.line, ["misplaced", noun], misplaced_severity(first), [
		$"{config.name(first)} never runs {these(count(lost), noun)}: it reads no {noun}s from this place.",
		$"Put {pronoun(count(lost))} in {first.instead}.",
	])
}

findings contains finding if {
	some hook in input.hooks
	spoils_file(hook)

	finding := config.about(hook, hook.event_line, ["stray", hook.event], "error", [
		$`{config.name(hook)} {hooks.loss(hook, hook.event)[1]}: "{hook.event}" is not directly under "hooks".`,
		$"Put it in {hook.instead}, or remove it.",
	])
}

findings contains finding if {
	some setting in input.switches
	[severity, effect, hint] := switched(setting)

	finding := config.about(setting, setting.line, [setting.key], severity, [$"{config.name(setting)} {effect}.", hint])
}

findings contains finding if {
	some path in {hook.path | some hook in input.hooks; hook.off == "untrusted"}
	lost := [hook | some hook in input.hooks; hook.path == path]

	finding := config.about(lost[0], lost[0].line, ["untrusted"], "warning", [
		$"{config.name(lost[0])} never runs {these(count(lost), "hook")}: your settings mark this project as untrusted.",
		"Trust the project in the agent, if you want its hooks.",
	])
}

findings contains finding if {
	some rule in input.permissions
	rule.agent == "codex"
	not rule.off
	not rule.written in {"allow", "prompt", "forbidden"}

	finding := config.about(rule, rule.line, ["decision", rule.rule], "error", [
		$`Codex refuses to start: it knows no decision "{rule.written}".`,
		`Use "allow", "prompt" or "forbidden".`,
	])
}

remedies := {
	"syntax": "Mend the syntax at this line.",
	"comment": "Remove the comment.",
	"trailing-comma": "Remove the comma.",
	"bom": "Save it as UTF-8 without the mark.",
	"utf-16": "Save it as UTF-8.",
	"repeated-key": "Join the two.",
	"type": "Correct the value, or remove the key.",
}

consequence(file, fault) := [certainty(file, fault), file_loss(file)] if {
	fault.cause in {"syntax", "comment", "trailing-comma"}
} else := ["error", file_loss(file)] if {
	fault.cause in {"bom", "utf-16"}
	[file.agent, file.role] in {["gemini", "settings"], ["copilot", "hooks"], ["codex", "hooks"]}
} else := ["warning", "may be unable to read this file"] if {
	[fault.cause, file.agent] in {["utf-16", file.agent], ["bom", "antigravity"]}
	[fault.cause, file.role] != ["bom", "subagent"]
} else := ["warning", "keeps only the last of two values"] if {
	fault.cause == "repeated-key"
} else := hooks.loss(file, object.get(fault, "event", "")) if {
	fault.part == "hooks"
	is_about_hooks(file, fault)
} else := servers.loss(file, "a server") if {
	fault.part == "servers"
} else := ["error", "ignores this whole file"] if {
	[file.agent, file.role, fault.part] == ["claude", "settings", "permissions"]
} else := ["warning", "may ignore these rules"] if {
	fault.part == "permissions"
}

# Some agents keep settings among the events.
is_about_hooks(_, fault) if not fault.event

is_about_hooks(file, fault) if names.is_event(file.agent, fault.event)

file_loss(file) := "refuses to start" if {
	[file.agent, file.role] in {["codex", "settings"], ["codex", "permissions"], ["gemini", "settings"]}
} else := "has been seen to exit at start" if {
	[file.agent, file.role] == ["antigravity", "servers"]
} else := object.get(
	{
		"settings": "ignores this file, with any hooks and permission rules in it",
		"hooks": "drops every hook in this file",
		"servers": "starts no server from this file",
		"subagent": "skips this subagent",
	},
	file.role,
	"ignores this file",
)

# How strict Antigravity is has only been seen by others, and Codex's Starlark allows a little more than ours.
certainty(file, fault) := "warning" if {
	file.agent == "antigravity"
	fault.cause != "syntax"
} else := "warning" if {
	[file.agent, file.role] == ["codex", "permissions"]
} else := "error"

# Claude Code applies no rule of a file in which it cannot load a hook that may guard them.
spoils_file(hook) if {
	[hook.agent, hook.off] == ["claude", "misplaced"]
	hook.event in {"PreToolUse", "PermissionRequest"}
	config.file_of(hook).role == "settings"
}

identity(entry) := [entry.agent, entry.name] if {
	not entry.event
} else := [entry.agent, object.get(entry, "command", "")]

# A flag or another tool may be given such a file by name.
misplaced_severity(entry) := "warning" if {
	regex.match(`/mcp\.json$|agents?/\.mcp\.json$`, entry.path)
} else := "warning" if {
	startswith(entry.instead, `the key "mcpServers" at the top`) # Copilot CLI takes servers without it
} else := "error"

these(1, noun) := $"this {noun}"

these(n, noun) := $"these {lib.plural(n, noun)}" if n != 1

pronoun(1) := "it"

pronoun(n) := "them" if n != 1

hook_switches := {["disableAllHooks", "true"], ["features.hooks", "false"], ["hooksConfig.enabled", "false"]}

switched(setting) := ["error", $`ignores "{setting.key}" in a plugin's subagent`, $"Use {setting.instead}."] if {
	setting.instead
} else := ["warning", effect, "Remove the switch, or the hooks."] if {
	[setting.key, setting.value] in hook_switches
	not setting.off
	stopped := [hook | some hook in input.hooks; [hook.agent, hook.off] == [setting.agent, "disabled"]]
	stopped != []
	effect := $`never fires {lib.plural(count(stopped), "hook")} that it has: "{setting.key}" is {setting.value}`
} else := ["warning", effect, $"Use {lib.series(sort(names.claude_modes), "or")}."] if {
	setting.key == "permissions.defaultMode"
	not setting.value in names.claude_modes
	effect := $`ignores this whole file: we know of no mode "{setting.value}"`
} else := ["error", `drops every hook in this file: it allows no key "version"`, "Remove the key."] if {
	[setting.agent, setting.key] == ["codex", "version"]
}
