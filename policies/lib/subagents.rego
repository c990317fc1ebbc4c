# METADATA
# description: The faults of subagents, for broken-config.
package agy.lib.subagents

import data.agy.lib
import data.agy.lib.config
import data.agy.lib.names

faults contains config.about(subagent, line, ["subagent"], severity, [message, hint]) if {
	some subagent in input.subagents
	not subagent.off
	_is_meant(subagent)
	[line, severity, effect, hint] := _fault(subagent)

	message := $"{config.name(subagent)} {effect}."
}

_header(subagent) := lib.files[subagent.path].frontmatter

# People keep notes beside their subagents. One without a header counts only where a subagent would be, by a like name.
_is_meant(subagent) if object.keys(subagent.fields) & {"name", "description", "tools", "model"} != set()

_is_meant(subagent) if {
	regex.match(`(/agents/[a-z][^/]*|/agent\.md)$`, subagent.path)
	not regex.match(`(?i)/(readme|index)[^/]*$`, subagent.path)
	not subagent.plugin
}

_required := {
	"antigravity": ["name", "description"], "claude": ["name", "description"], "gemini": ["name", "description"],
	"codex": ["name", "description", "developer_instructions"], "copilot": ["description"],
}

# Copilot in an editor takes what its CLI skips, and Antigravity's way is not known.
_refusal(subagent) := ["warning", "may skip this subagent"] if {
	subagent.agent in {"antigravity", "copilot"}
} else := ["error", "skips this subagent"]

_fault(subagent) := [quirk.line, severity, $"{refusal}: {reason}", hint] if {
	subagent.agent in {"antigravity", "claude", "gemini"}
	[severity, refusal] := _refusal(subagent)
	[quirk, reason, hint] := _unparsed(subagent)
} else := [1, severity, "does not take this file for a subagent: it has no frontmatter", hint] if {
	subagent.agent in {"antigravity", "claude", "gemini"}
	subagent.fields == {}
	severity := _headless_severity(subagent)
	hint := "Add frontmatter with a name and a description, or move the file out of this folder."
} else := [1, "note", "may take this file for a subagent, or skip it: it has no frontmatter", hint] if {
	subagent.agent == "copilot"
	subagent.fields == {}
	not endswith(subagent.path, ".agent.md") # Neither its name nor a header says that it is meant as one.
	hint := "Add frontmatter with a description, or move the file out of this folder."
} else := [1, severity, $"{refusal}: it has no {lib.series(missing, "and no")}", "Add what is missing."] if {
	not _is_described_elsewhere(subagent)
	missing := [key | some key in _required[subagent.agent]; not _has(subagent, key)]
	missing != []
	[severity, refusal] := _refusal(subagent)
} else := [subagent.fields.name.line, "error", $`skips this subagent: its name is "{subagent.name}"`, hint] if {
	regex.match({"claude": `:|^-`, "gemini": `[^a-z0-9_-]`}[subagent.agent], subagent.name)
	not _is_described_elsewhere(subagent)
	hint := `Use lower-case letters, digits and "-", and start with a letter.`
} else := _own_fault(subagent)

# A plain prompt works when it is read by its path. Only a misplaced header shows that a subagent was meant.
_headless_severity(subagent) := "warning" if {
	regex.match(`(?m)^(name|description):`, lib.files[subagent.path].text)
} else := "note"

_has(subagent, key) if {
	field := subagent.fields[key]
	field.type != "null"
	object.get(field, "value", "several lines") != ""
}

_is_described_elsewhere(subagent) if [subagent.agent, is_string(subagent.plugin)] == ["claude", true]

_is_described_elsewhere(subagent) if {
	subagent.agent == "gemini"
	object.keys(subagent.fields) & {"agent_card_url", "agent_card_json"} != set()
}

_is_described_elsewhere(subagent) if {
	some setting in input.switches
	setting.agent == subagent.agent
	endswith(setting.key, ".config_file")
	endswith(subagent.path, regex.replace(setting.value, `^.*[/\\]`, "/"))
}

_unparsed(subagent) := [header.error, $"its frontmatter does not parse, because {header.error.detail}", hint] if {
	header := _header(subagent)
	[subagent.agent, header.error.kind] != ["claude", "open-value"]
	not _is_described_elsewhere(subagent)
	hint := `Keep each value on one line, or write "|" after the key and indent the lines.`
} else := [quirk, "a blank line comes before its frontmatter", `Start the file with "---".`] if {
	quirk := [quirk | some quirk in _header(subagent).quirks; quirk.kind == "leading-blank"][0]
} else := [quirk, $`the value of "{quirk.key}" is not valid YAML`, "Put the value in quotes."] if {
	subagent.agent == "gemini"
	quirk := [quirk | some quirk in _header(subagent).quirks; quirk.kind in {"unquoted-colon", "not-yaml"}][0]
}

_unknown_tools(subagent) := [tool |
	some tool in subagent.tools
	not regex.replace(tool, `\(.*`, "") in names.tools[subagent.agent]
	not regex.match(`^(\*$|mcp_|discovered_tool_)`, tool)
]

_some_of(texts) := lib.some_of(config.quoted(texts), 3)

_own_fault(subagent) := [subagent.fields[keys[0]].line, "error", effect, "Remove what it does not know."] if {
	subagent.agent == "gemini"
	not _is_described_elsewhere(subagent)
	keys := sort(object.keys(subagent.fields) - names.gemini_subagent_keys)
	effect := $"skips this subagent: it allows no key {_some_of(keys)}"
} else := [subagent.fields.tools.line, "error", `skips this subagent: "tools" is not a list`, "Write [a, b]."] if {
	[subagent.agent, subagent.fields.tools.type] == ["gemini", "string"]
} else := [subagent.fields.tools.line, "warning", effect, "Use its own names, such as read_file."] if {
	subagent.agent == "gemini"
	count(_unknown_tools(subagent)) > 0
	effect := $"skips this subagent: it has no tool {_some_of(_unknown_tools(subagent))}"
} else := [subagent.fields.tools.line, "warning", effect, "Use its own names, such as Read and Bash."] if {
	subagent.agent == "claude"
	count(_unknown_tools(subagent)) == count(subagent.tools)
	effect := $"cannot launch this subagent: it has none of the tools {_some_of(subagent.tools)}"
} else := [subagent.fields.tools.line, "warning", effect, "Use its own names, such as view_file and run_command."] if {
	subagent.agent == "antigravity"
	count(_unknown_tools(subagent)) > 0
	effect := $"may hang or fail to start this subagent: it can give it no tool {_some_of(_unknown_tools(subagent))}"
} else := [subagent.fields.model.line, severity, effect, hint] if {
	severity := {"antigravity": "warning", "claude": "note"}[subagent.agent]
	model := subagent.fields.model.value
	not model in names.models[subagent.agent]
	not [subagent.agent, regex.match(`(?i)claude|opus|sonnet|haiku|^default$`, model)] == ["claude", true]
	effect := $`may fail to start this subagent: we know of no model "{model}" for it`
	hint := $"Use {lib.series(sort(names.models[subagent.agent]), "or")}."
}
