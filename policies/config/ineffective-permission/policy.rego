# METADATA
# title: Permission rule has no effect
# description: The agent never consults a rule that is meant to deny something, or to make it ask.
# custom:
#   severity: error
#   precision: high
#   needs: [permissions, switches.value=auto|yolo, config_files.faults]
#   action: review-automation
package agy.policies["ineffective-permission"]

import data.agy.lib.config
import data.agy.lib.names

findings contains finding if {
	some rule in input.permissions
	not object.get(rule, "off", "") in {"unparsed", "disabled"} # broken-config reports the file
	fault := why_idle(rule)

	finding := config.about(rule, rule.line, [rule.decision, rule.rule], severity(rule, fault), [
		$`{config.name(rule)} {verb(rule, fault)} "{config.short(rule.rule)}": {fault.reason}.{cover(rule, fault)}`,
		fault.hint,
	])
}

findings contains finding if {
	some rule in input.permissions
	rule.agent == "antigravity"
	not rule.off
	endswith(rule.tool, "_url")
	host := regex.find_all_string_submatch_n(`^(?:\w+://)?([^/]+)/[^*/]`, rule.target, 1)[0][1]

	finding := config.about(rule, rule.line, [rule.decision, rule.rule, "path"], "warning", [
		$`Antigravity ignores the path in "{config.short(rule.rule)}", so the rule holds for all of {host}.`,
		"Name only the host, if that is what you mean.",
	])
}

findings contains finding if {
	some setting in input.switches
	not setting.off
	[effect, hint] := idle_switch(setting)

	finding := config.about(setting, setting.line, [setting.key], "warning", [$"{config.name(setting)} {effect}.", hint])
}

idle_switch(setting) := [`ignores the mode "auto" in a project's settings`, "Set it in your own settings."] if {
	[setting.key, setting.value, setting.scope] == ["permissions.defaultMode", "auto", "workspace"]
} else := [`ignores the mode "yolo" in its settings, and still asks`, "Remove it. Only a flag sets that mode."] if {
	[setting.key, setting.value] == ["general.defaultApprovalMode", "yolo"]
}

# A rule that fails to allow costs only a question.
severity(rule, fault) := "note" if {
	rule.decision == "allow"
} else := "note" if {
	cover(rule, fault) != ""
} else := "error" if {
	rule.decision == "deny"
	not fault.doubt
} else := "warning"

verb(rule, fault) := $"may ignore the {rule.decision} rule" if {
	fault.doubt
} else := $"ignores the {rule.decision} rule"

in_force := {[rule.agent, rule.decision, rule.rule] | some rule in input.permissions; not rule.off}

cover(rule, fault) := " A copy in the right place does its work." if {
	fault.working == rule.rule
	[rule.agent, rule.decision, rule.rule] in in_force
	rule.off
} else := $` "{config.short(fault.working)}" does its work.` if {
	[rule.agent, rule.decision, fault.working] in in_force
} else := ""

why_idle(rule) := {"reason": "it reads no rules from this place", "hint": $"Put it in {rule.instead}."} if {
	[rule.agent, rule.off] == ["gemini", "misplaced"]
} else := {"reason": `it is not under "permissions"`, "hint": "Put its list there.", "working": rule.rule} if {
	[rule.agent, rule.off] == ["claude", "misplaced"]
} else := {"reason": "it has been seen to read none here", "hint": $"Use {rule.instead}.", "doubt": true} if {
	rule.off == "misplaced"
} else := {"reason": "your settings mark this project as untrusted", "hint": "Copy the rule to your own."} if {
	[rule.off, rule.decision] == ["untrusted", "deny"]
} else := rewritten(`a space stands before "("`, $"{trim_space(rule.tool)}({rule.target})") if {
	rule.agent in {"antigravity", "claude"}
	endswith(rule.tool, " ")
	rule.target != ""
} else := in_claude(rule) if {
	rule.agent == "claude"
} else := in_antigravity(rule) if {
	rule.agent == "antigravity"
}

rewritten(reason, working) := {"reason": reason, "hint": $`Write "{working}".`, "working": working}

# A skill's list of tools is often written for several agents, so only settings are held to these.
in_claude(rule) := claude_fault(rule) if config.file_of(rule).role == "settings"

claude_fault(rule) := rewritten("only Edit and Read rules are matched with a path", $"{tool}({rule.target})") if {
	not rule.target in {"", "*"}
	tool := {"Write": "Edit", "MultiEdit": "Edit", "NotebookEdit": "Edit", "Glob": "Read"}[rule.tool]
} else := rewritten(`it takes "command:" for part of the command`, $"Bash({trim_prefix(rule.target, "command:")})") if {
	rule.tool == "Bash"
	regex.match(`^command:[^*]`, rule.target)
} else := rewritten(`":*" works only at the end`, regex.replace(rule.rule, `:\*([^)])`, " *$1")) if {
	rule.tool == "Bash"
	regex.match(`^[\w -]+:\* `, rule.target)
} else := rewritten(`":*" works only for Bash`, replace(rule.rule, ":*", "*")) if {
	rule.tool in {"Read", "Edit"}
	endswith(rule.target, ":*")
} else := rewritten(`it needs "domain:" and a host`, $"WebFetch(domain:{host})") if {
	rule.tool == "WebFetch"
	not regex.match(`^(domain:|\*?$)`, rule.target)
	host := regex.replace(rule.target, `^\w+://|/.*`, "")
} else := {"reason": "it is not of the form Tool or Tool(pattern)", "hint": "Mend its parentheses."} if {
	contains(rule.tool, "(")
} else := {"reason": "it must name a tool", "hint": "List the tools that you mean."} if {
	[rule.decision, rule.rule] == ["allow", "*"]
} else := rewritten("the case of the tool's name is wrong", concat("", [tool, trim_prefix(rule.rule, rule.tool)])) if {
	not rule.tool in names.tools.claude
	tool := [tool | some tool in names.tools.claude; lower(tool) == lower(rule.tool)][0]
} else := {"reason": $`we know of no tool "{rule.tool}"`, "hint": "Correct the name, or remove it.", "doubt": true} if {
	rule.decision != "allow"
	not rule.tool in names.tools.claude
	not regex.match(`^mcp__|\*`, rule.tool)
}

in_antigravity(rule) := {"reason": $`we know of no action "{rule.tool}"`, "hint": hint, "doubt": true} if {
	not rule.tool in names.antigravity_actions
	rule.decision != "allow"
	hint := $"Write action(target), with one of {concat(", ", sort(names.antigravity_actions))}."
} else := {"reason": "that action does nothing on a consumer account", "hint": "Use command(…).", "doubt": true} if {
	rule.tool == "unsandboxed"
} else := {"reason": $`the {winner[0]} rule "{winner[1]}" covers it, and wins`, "hint": "Narrow that rule."} if {
	rule.decision == "allow"
	words := split(rule.target, " ")
	starts := [concat(" ", array.slice(words, 0, n)) | some n in numbers.range(1, min([count(words), 8]))]
	winner := [[decision, wider] |
		some decision in ["deny", "ask"]
		some start in array.concat(["*", rule.target], starts)
		wider := $"{rule.tool}({start})"
		some scope in {"", project_of(rule)}
		[scope, decision, wider] in antigravity_rules
	][0]
}

antigravity_rules := {[project_of(rule), rule.decision, rule.rule] |
	some rule in input.permissions
	rule.agent == "antigravity"
	not rule.off
}

# The grants of one project do not hold in another.
project_of(rule) := rule.path if {
	contains(rule.path, "/config/projects/")
} else := ""
