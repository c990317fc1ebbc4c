package agy.lib.loading_test

import data.agy.lib
import data.agy.lib.loading

agents := [{"id": "a", "name": "Ay"}, {"id": "b", "name": "Bee"}]

# An input with one rule, a.md, that agent "a" reads.
one_file(file, reading) := {"agents": agents, "files": [object.union(
	{
		"path": "a.md", "scope": "workspace", "kind": "rule", "bytes": 9, "text": "Be brief.", "body_line": 1,
		"frontmatter": {"state": "valid", "fields": {}},
		"readings": [object.union({"agent": "a", "kind": "rule", "activation": "always", "bytes": 9}, reading)],
	},
	file,
)]}

blocked(cause, more) := {
	"activation": "never",
	"expects": {"triggers": ["always_on", "glob"]},
	"obstacle": object.union({"cause": cause, "detail": "it is so"}, more),
}

# Frontmatter with one key on line 2.
header(name, value) := {"frontmatter": {
	"state": "valid",
	"fields": {name: value},
	"keys": [{"name": name, "raw": value, "line": 2, "column": 9, "end_column": 12}],
}}

# A context of agent "a" with a budget of 60 bytes, all taken by a.md.
context(folder, bytes, fate) := {
	"agent": "a", "folder": folder, "bytes_per_token": 3,
	"budget": {"limit_bytes": 60, "bytes": bytes, "characters": bytes},
	"entries": [{"path": "a.md", "activation": "always", "fate": fate, "bytes": bytes}],
}

test_a_sure_refusal_leaves_the_doubts_out if {
	doubt := {"agent": "b", "activation": "may-load", "obstacle": {"cause": "folder"}}
	sure := {"agent": "a", "activation": "never", "obstacle": {"cause": "folder"}}
	loading.hindered({"readings": [doubt, sure]}, {"folder"}) == [sure]
	loading.refusal([doubt]) == "Bee may not load" with input.agents as agents
}

test_wording if {
	lib.series(["a", "b", "c"], "or") == "a, b or c"
	lib.some_of(["a", "b", "c", "d"], 2) == "a, b and 2 more"
	lib.plural(24000, "byte") == "24,000 bytes"
	lib.number(999.5) == "1,000"
}
