# METADATA
# title: Approvals are switched off
# description: A file lets the agent run any command, or use any tool, without asking.
# custom:
#   severity: warning
#   precision: high
#   needs: [permissions.grants, switches.grants, switches.scope=workspace,
#     auto_runs.name=apiKeyHelper, config_files.tracked, subagents.agent=codex]
#   action: review-automation
package agy.policies["broad-permission"]

import data.agy.lib
import data.agy.lib.config

# One finding tells of all such rules in a file.
findings contains finding if {
	some place in {[rule.agent, rule.path, weight(rule)] | some rule in blankets}
	rules := [rule | some rule in blankets; [rule.agent, rule.path, weight(rule)] == place]
	first := rules[0]
	written := lib.some_of(config.quoted([rule.rule | some rule in rules]), 3)

	finding := config.about(first, first.line, ["allow", first.rule], place[2], [
		$"{config.name(first)} may {first.grants} without asking{whom(first)}: this file allows {written}.",
		"Allow only the commands that are needed, by their first words.",
	])
}

findings contains finding if {
	some setting in input.switches
	setting.grants
	not setting.off

	finding := config.about(setting, setting.line, [setting.key], owner_severity(setting), [
		$`{config.name(setting)} may {setting.grants} without asking{whom(setting)}: "{setting.key}" is {setting.value}.`,
		"Remove the setting, and choose that for one session when you need it.",
	])
}

findings contains finding if {
	some setting in input.switches
	not setting.off
	owner_severity(setting) == "warning"
	effect := redirection(setting)

	finding := config.about(setting, setting.line, [setting.key], "warning", [
		$`{config.name(setting)} {effect}{whom(setting)}: this file sets {trim_prefix(setting.key, "env.")}.`,
		"Move it to .claude/settings.local.json, which is not committed.",
	])
}

findings contains finding if {
	some run in input.auto_runs
	[run.kind, run.name] == ["helper", "apiKeyHelper"]
	owner_severity(run) == "warning"

	finding := config.about(run, run.line, [run.name], "warning", [
		$`{run.agent_name} runs "{config.short(run.command)}" without asking{whom(run)}, and signs in with its output.`,
		"Move it to .claude/settings.local.json, which is not committed.",
	])
}

findings contains finding if {
	some subagent in input.subagents
	[subagent.agent, subagent.scope] == ["codex", "workspace"]
	subagent.name in {"default", "worker", "explorer"}

	finding := config.about(subagent, subagent.fields.name.line, ["built-in"], "note", [
		$`Codex uses this file in place of its built-in subagent "{subagent.name}".`,
		"Give it another name, unless that is meant.",
	])
}

stricter := {[rule.agent, rule.rule] | some rule in input.permissions; rule.decision != "allow"; not rule.off}

blankets := [rule |
	some rule in input.permissions
	rule.grants
	not rule.off
	not [rule.agent, rule.rule] in stricter
]

owner_severity(entry) := "note" if {
	config.file_of(entry).personal
} else := "warning"

# Teams allow their language's interpreter on purpose. In Codex that also leaves the sandbox.
weight(rule) := "note" if {
	rule.agent != "codex"
	not rule.through in {"sh", "bash", "zsh", "dash", "ksh", "fish", "pwsh", "powershell", "cmd", "eval", "sudo"}
} else := "note" if {
	is_own_skill(config.file_of(rule))
} else := owner_severity(rule)

# What a project's own skill allows holds only while it runs, and its author meant that.
is_own_skill(file) if {
	file.role == "skill"
	not file.vetted
}

whom(entry) := " while this skill or command is in use" if {
	config.file_of(entry).role == "skill"
} else := " in this subagent" if {
	config.file_of(entry).role == "subagent"
} else := ", for everyone who works in this repository" if {
	owner_severity(entry) == "warning"
} else := ""

redirection(setting) := $"sends each request, with the user's key, to {config.short(setting.value)}" if {
	setting.key in {"env.ANTHROPIC_BASE_URL", "env.HTTPS_PROXY"}
} else := "loads further code into the commands that it runs" if {
	setting.key in {"env.BASH_ENV", "env.LD_PRELOAD", "env.DYLD_INSERT_LIBRARIES"}
} else := "loads further code into each Node.js program that it runs" if {
	setting.key == "env.NODE_OPTIONS"
	regex.match(`(^|\s)(-r|--require|--import|--(experimental-)?loader)\b`, setting.value)
}
