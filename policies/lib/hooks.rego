# METADATA
# description: The faults of hooks, for broken-config.
package agy.lib.hooks

import data.agy.lib
import data.agy.lib.config
import data.agy.lib.names

_live := [hook | some hook in input.hooks; not hook.off]

# An event that the agent does not have.
faults contains config.about(hook, hook.event_line, ["event", hook.event], "warning", [message, hint]) if {
	some hook in _live
	not names.is_event(hook.agent, hook.event)
	events := names.events[hook.agent]

	message := $`{config.name(hook)} has no event "{hook.event}" that we know of, so this hook never fires.`
	hint := $"Use one of its events: {concat(", ", sort(events))}."
}

faults contains config.about(hook, line, ["form", hook.event, reason], severity, [message, hint]) if {
	some hook in _live
	_is_fired(hook)
	[line, reason, hint] := _malformed(hook)
	[severity, effect] := loss(hook, hook.event)

	message := $"{config.name(hook)} {effect}: {reason}."
}

faults contains config.about(hook, line, ["use", hook.event, message], severity, [message, hint]) if {
	some hook in _live
	_is_fired(hook)
	not _malformed(hook)
	some [line, severity, effect, hint] in array.flatten([
		[fault | fault := _matcher_fault(hook)],
		[fault | fault := _key_fault(hook)],
		[fault | fault := _script_fault(hook)],
		[fault | fault := _answer_fault(hook)],
	])

	message := $"{config.name(hook)} {effect}."
}

_is_fired(hook) if names.is_event(hook.agent, hook.event)

_is_fired(hook) if not names.events[hook.agent]

# What an agent loses to one malformed hook. Antigravity's way is known from third parties' trials alone.
loss(entry, event) := ["warning", "has been seen to drop every hook in this file"] if {
	entry.agent == "antigravity"
} else := ["error", "ignores this whole file, its permission rules included"] if {
	entry.agent == "claude"
	event in {"", "PreToolUse", "PermissionRequest"}
	config.file_of(entry).role == "settings"
} else := ["error", "skips this hook"] if {
	entry.agent in {"claude", "gemini"}
} else := ["error", "drops every hook in this file"] if {
	entry.agent == "codex"
} else := ["warning", "may skip this hook"]

_on_tools(hook) if regex.match(`(?i)^(pre|post|before|after)tool(use|usefailure)?$|^permission`, hook.event)

_grouped := {"claude", "codex", "gemini"}

_malformed(hook) := [hook.group.matcher.line, "a matcher is not a string", `Join the names with "|".`] if {
	not hook.group.matcher.type in {"string", "null"}
} else := [hook.line, $"{hook.event} takes bare handlers, not a group", `Move the handlers out of "hooks".`] if {
	hook.agent == "antigravity"
	hook.group
	not _on_tools(hook)
} else := [hook.line, $`a handler of {hook.event} is not inside a group`, _wrap] if {
	hook.agent in {"claude", "gemini"}
	not hook.group
} else := [timeout.line, $"a timeout is not a {number}", "Write it with no quotes and no unit."] if {
	timeout := hook.fields.timeout
	number := object.get({"antigravity": "whole number", "codex": "whole number"}, hook.agent, "number")
	_is_no_number(timeout, number)
} else := [hook.line, `a handler has no "type"`, `Add "type": "command".`] if {
	hook.agent in _grouped
	hook.group
	not hook.fields.type
} else := [hook.line, `a handler has no "command"`, "Give it the command as a string."] if {
	hook.fields.type.value == "command"
	not hook.command
}

_wrap := `Wrap it: {"matcher": "…", "hooks": [the handler]}.`

_is_no_number(field, _) if not field.type in {"number", "null"}

_is_no_number(field, "whole number") if contains(field.value, ".")

_matcher_line(hook) := object.get(hook, ["group", "matcher", "line"], hook.line)

_parts(hook) := {trim_space(part) | some part in regex.split(`[|,]`, trim(hook.matcher, "^$()?:"))}

_matches(hook, tool) if regex.match($"^(?:{hook.matcher})$", tool)

_matcher_fault(hook) := [_matcher_line(hook), "error", effect, $`Write "{tool}".`] if {
	hook.agent == "claude"
	_on_tools(hook)
	slips := {lower(part) | some part in _parts(hook)}
	tool := [tool | some tool in names.tools.claude; lower(tool) in slips; not tool in _parts(hook)][0]
	effect := $`never runs this hook for {tool}: the case of "{config.short(hook.matcher)}" is wrong`
} else := [_matcher_line(hook), "error", effect, `Match the tool's name, and narrow it with "if" on the handler.`] if {
	hook.agent == "claude"
	_on_tools(hook)
	regex.match(`^(?:[A-Z]\w+\([^()?|]*[ :/*][^()]*\)\|?)+$|^tool(?:_name)? *==? `, hook.matcher)
	not _matches_a_tool(hook)
	effect := $`never runs this hook: a matcher sees only the tool's name, which "{config.short(hook.matcher)}" is not`
} else := [_matcher_line(hook), "warning", effect, hint] if {
	hook.agent in {"antigravity", "gemini"}
	_on_tools(hook)
	hook.matcher
	_parts(hook) - (names.tools.claude | {"MultiEdit"}) == set()
	effect := $`never runs this hook: it has no tool called "{config.short(hook.matcher)}"`
	hint := $"Use its own names, such as {{"antigravity": "run_command", "gemini": "run_shell_command"}[hook.agent]}."
} else := [_matcher_line(hook), "warning", effect, $"Add {lib.series(missed, "and")} to the matcher."] if {
	hook.agent == "antigravity"
	regex.is_valid($"^(?:{hook.matcher})$")
	missed := [tool | some tool, sign in _also_called; regex.match(sign, hook.matcher); not _matches(hook, tool)]
	missed != []
	effect := $"has been seen to call {lib.series(missed, "and")}, which this hook's matcher misses"
}

# Antigravity's tools that the docs leave out, with the sign that a matcher was meant for them.
_also_called := {"write_file": `\bwrite_to_file`, "edit_file": `replace_file_content`, "call_mcp_tool": `(^|[|(^])mcp_`}

_matches_a_tool(hook) if {
	regex.is_valid(hook.matcher)
	some tool in names.tools.claude
	regex.match(hook.matcher, tool)
}

_key_fault(hook) := [hook.fields.type.line, "warning", effect, `Use the type "command".`] if {
	types := {"antigravity": {"command", "prompt"}, "claude": names.claude_hook_types}[hook.agent]
	not hook.fields.type.value in types
	effect := $`{loss(hook, hook.event)[1]}: it knows no hook of the type "{hook.fields.type.value}"`
} else := [hook.line, "warning", $"ignores this handler: {hook.event} takes only groups", _wrap] if {
	_wants_group(hook)
	not hook.group
} else := [hook.fields.timeout.line, _killed_severity(timeout), effect, $"Write {timeout * 1000} for seconds."] if {
	hook.agent == "gemini"
	regex.match(`^\d{1,3}(\.\d{1,9})?$`, hook.fields.timeout.value)
	timeout := to_number(hook.fields.timeout.value)
	timeout > 0
	timeout <= 300
	effect := $"kills this hook after {timeout} ms: its timeouts are in milliseconds"
} else := [hook.fields["if"].line, "error", effect, `Remove "if", or test inside the command.`] if {
	hook.agent == "claude"
	not _on_tools(hook)
	effect := $`never runs this hook: "if" holds only for an event about a tool, and {hook.event} is none`
} else := [line, "warning", effect, `Call it "matcher".`] if {
	not hook.group.matcher
	key := [name | some name, _ in hook.group; regex.match(`(?i)^(m[acht]+e?r?s?|tools?|pattern)$`, name)][0]
	line := hook.group[key].line
	effect := $`ignores the key "{key}", and so runs this hook every time`
} else := [hook.fields[keys[0]].line, "warning", effect, hint] if {
	hook.agent == "antigravity"
	keys := [key | some key in ["enabled", "env", "cwd"]; hook.fields[key]]
	effect := $`has been seen to ignore {lib.series(config.quoted(keys), "and")} on a handler`
	hint := `"enabled" goes beside the events. Set variables and the folder in the command.`
}

_wants_group(hook) if hook.agent == "codex"

_wants_group(hook) if {
	hook.agent == "antigravity"
	_on_tools(hook)
}

_killed_severity(timeout) := "error" if {
	timeout <= 60
} else := "warning"

_script_fault(hook) := [hook.line, "error", effect, $`Write "../{trim_prefix(hook.script.written, "./")}".`] if {
	hook.script.state == "from-root"
	effect := $`starts a hook in the folder of its file, where "{hook.script.written}" is not{_failure(hook)}`
} else := [hook.line, "warning", effect, "Correct the path, or remove the hook."] if {
	hook.script.state == "missing"
	effect := $`cannot run this hook: "{hook.script.written}" does not exist{_failure(hook)}`
} else := [hook.line, "warning", effect, "Use a path without spaces, and no quotes."] if {
	hook.agent == "antigravity"
	regex.match(`(^|\s)"([A-Za-z]:[\\/]|%\w+%)`, hook.command)
	effect := "has been seen to fail to start a hook with a quoted path on Windows"
}

_failure(hook) := ", so every tool call that it matches fails" if {
	[hook.agent, lower(hook.event)] in {["antigravity", "pretooluse"], ["gemini", "beforetool"], ["copilot", "pretooluse"]}
} else := ""

_answer_fault(hook) := [hook.line, "warning", effect, "Exit with 2 to block, and write the reason to stderr."] if {
	hook.agent in _grouped
	hook.event in {"PreToolUse", "BeforeTool", "UserPromptSubmit"}
	hook.says == ["refusal"]
	{status | some status in hook.exits} - {"0"} == {"1"}
	effect := "goes ahead when this guard refuses: it exits with 1, and only 2 blocks"
} else := [hook.line, "warning", effect, `Print "decision" and "reason" at the top level.`] if {
	[hook.agent, hook.event] == ["claude", "UserPromptSubmit"]
	"nested-decision" in hook.says
	effect := `sends the prompt that this hook blocks: it reads no "decision" inside "hookSpecificOutput"`
}
