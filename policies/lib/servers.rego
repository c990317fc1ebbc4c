# METADATA
# description: The faults of MCP servers, for broken-config.
package agy.lib.servers

import data.agy.lib.config

_live := [server | some server in input.servers; not server.off]

faults contains config.about(server, line, ["server", server.name], severity, [message, hint]) if {
	some server in _live
	[line, reason, hint] := _malformed(server)
	[severity, effect] := loss(server, $`the server "{server.name}"`)

	message := $"{config.name(server)} {effect}: {reason}."
}

faults contains config.about(server, line, ["server", server.name], severity, [message, hint]) if {
	some server in _live
	not _malformed(server)
	[line, severity, effect, hint] := _misused(server)

	message := $"{config.name(server)} {effect}."
}

# What an agent loses to one malformed server.
loss(entry, server) := ["error", $"refuses to start because of {server}"] if {
	entry.agent == "codex"
	config.file_of(entry).role == "settings"
} else := ["error", $"skips {server}"] if {
	entry.agent in {"claude", "gemini"}
} else := ["warning", $"has been seen to drop {server} with no message"] if {
	entry.agent == "antigravity"
} else := ["warning", $"may skip {server}"]

_common_types := {"command": "string", "args": "list", "env": "object", "url": "string", "headers": "object"}

_types(agent) := object.union(_common_types, object.get(_own_types, agent, {}))

_own_types := {
	"antigravity": {
		"serverUrl": "string", "cwd": "string", "disabled": "boolean", "timeoutSeconds": "number",
		"enabledTools": "list", "disabledTools": "list",
	},
	"claude": {"timeout": "number"},
}

_malformed(server) := [server.fields[key].line, $`"{key}" is not of the type {types[key]}`, "Correct the value."] if {
	types := _types(server.agent)
	key := [key | some key, field in server.fields; types[key]; not field.type in {types[key], "null"}][0]
} else := [server.fields[key].line, $`"{key}" holds a value that is no string`, "Put each value in quotes."] if {
	server.agent in {"antigravity", "claude", "codex", "gemini"}
	key := [key | some key in ["args", "env", "headers"]; some type in server.fields[key].holds; type != "string"][0]
} else := [server.fields.url.line, `it has a "url" and no "type"`, `Add "type": "http".`] if {
	server.agent == "claude"
	not server.command
	not server.fields.type
} else := [server.fields.bearer_token.line, `"bearer_token" is not supported`, hint] if {
	server.agent == "codex"
	hint := `Put the token in a variable, and name that in "bearer_token_env_var".`
} else := [field.line, $`it knows no "authProviderType" of "{field.value}"`, `Use "google_credentials".`] if {
	server.agent == "antigravity"
	field := server.fields.authProviderType
	field.value != "google_credentials"
} else := [server.line, `it has neither a command nor an address`, `Add "command" or "url".`] if {
	server.agent in {"claude", "codex"}
	not [server.agent, server.name] in _reachable
	not server.fields.type.value == "sdk"
	not _may_amend(server)
}

_reachable := {[server.agent, server.name] | some server in input.servers; some key in ["command", "url"]; server[key]}

# Codex merges its files, so a project's may only amend a server of the user's.
_may_amend(server) if {
	server.agent == "codex"
	[server.scope, config.file_of(server).role] != ["global", "settings"]
	not server.fields.args
}

_misused(server) := [server.fields.httpUrl.line, "error", effect, `Call it "serverUrl".`] if {
	server.agent == "antigravity"
	object.keys(server.fields) & {"serverUrl", "url", "command"} == set()
	effect := $`cannot reach the server "{server.name}": it does not read "httpUrl"`
} else := [server.fields.type.line, "warning", effect, `Use "stdio" or "http".`] if {
	server.agent == "claude"
	type := server.fields.type.value
	not type in {"stdio", "http", "streamable-http", "sse", "ws", "sdk", "claudeai-proxy"}
	effect := $`skips the server "{server.name}": it knows no type "{type}"`
} else := [server.fields.disabled.line, "warning", effect, `Remove it, or list it in "disabledMcpjsonServers".`] if {
	[server.agent, server.fields.disabled.value] == ["claude", "true"]
	effect := $`still starts the server "{server.name}": it ignores "disabled"`
} else := [variable.line, "error", effect, `Give it a default: "${CLAUDE_PROJECT_DIR:-.}".`] if {
	server.agent == "claude"
	not server.plugin
	count(object.get(server, "calls", [])) < 2 # a shell would fill it in later
	variable := [variable | some variable in server.variables; variable.name == "CLAUDE_PROJECT_DIR"][0]
	effect := $`passes CLAUDE_PROJECT_DIR to the server "{server.name}" as text: it is not yet set here`
} else := [variable.line, "warning", effect, $`Write "$\{env:{variable.name}}".`] if {
	server.agent == "cursor"
	variable := _plain_variable(server)
	effect := $`has been seen to pass "$\{{variable.name}}" to the server "{server.name}" as text`
} else := _doubted(server)

_doubted(server) := [server.line, "warning", effect, "Give one of them another name."] if {
	[server.agent, server.scope] == ["antigravity", "workspace"]
	not server.plugin
	other := _global_servers[server.name]
	object.filter(other, {"command", "url"}) != object.filter(server, {"command", "url"})
	effect := $`keeps whichever "{server.name}" is already running: {other.path} has another server of this name`
} else := [variable.line, "note", effect, "Check that the server gets the value, or start it from a script."] if {
	server.agent == "antigravity"
	variable := _plain_variable(server)
	effect := $`may not expand "$\{{variable.name}}" for the server "{server.name}": that is documented only for plugins`
} else := [server.line, "warning", effect, `Use "-" in its name.`] if {
	server.agent == "gemini"
	contains(server.name, "_")
	_has_rule(server)
	effect := $`can fail to apply its policy rules to the server "{server.name}", because of the "_" in the name`
} else := [server.line, "note", effect, `Use "-" in its name.`] if {
	server.agent == "gemini"
	contains(server.name, "_")
	effect := $`could not be held to a policy rule for the server "{server.name}", because of the "_" in the name`
}

_global_servers := object.union_n([{server.name: server} |
	some server in _live
	[server.agent, server.scope] == ["antigravity", "global"]
	not server.plugin
])

# In an argument, the program itself may fill a variable in.
_plain_variable(server) := [variable |
	not server.plugin
	some variable in server.variables
	variable.field != "args"
	regex.match(`^[A-Z_][A-Z0-9_]*$`, variable.name)
][0]

_has_rule(server) if {
	some rule in input.permissions
	rule.agent == "gemini"
	startswith(rule.tool, $"mcp_{server.name}_")
}
