# METADATA
# description: Questions about how the agents read a file.
package agy.lib.loading

import data.agy.lib

# The readings that meet one of these obstacles; of those, the ones that are sure, if any are.
hindered(file, causes) := sure if {
	sure := [reading | some reading in _with_obstacle(file, causes); reading.activation == "never"]
	sure != []
} else := doubtful if {
	doubtful := _with_obstacle(file, causes)
	doubtful != []
}

# What a broken link lacks is not a fault of its own.
_with_obstacle(file, causes) := [reading |
	not file.link
	some reading in file.readings
	reading.obstacle.cause in causes
]

# A fault is a note when it troubles only an agent that nobody is known to use, and the file serves another.
for_team(finding) := object.union(object.remove(finding, {"fix"}), _as_note(finding, file)) if {
	finding.agents != []
	every id in finding.agents {
		id in _assumed
	}

	file := lib.files[finding.path]
	_other_route(file)
} else := finding

_as_note(finding, file) := {
	"severity": "note",
	"message": $"{finding.message} Nothing shows {names} in use, and {_other_route(file)}.",
	"hint": $`{finding.hint} If nobody uses {names}, name the agents in {config}, as in "agent: [{_found}]".`,
} if {
	names := lib.agent_names(finding.agents)
	config := {"workspace": ".agy-audit.yaml", "global": "your own config"}[file.scope]
}

_assumed := {agent.id | some agent in input.agents; agent.assumed}

_other_route(file) := $"the file reaches {lib.agent_names(ids)}" if {
	ids := loaders(file) - _assumed
	count(ids) > 0
} else := $"{file.named_by} points agents to the file" if {
	file.named_by
}

# The agents that were found, or else an example.
default _found := "codex"

_found := concat(", ", ids) if {
	ids := [agent.id | some agent in input.agents; not agent.assumed]
	ids != []
}

# A broken link that is no error: one to a skill, to what an install step makes, or one checked out as text.
is_lesser_link(file) if file.link.state == "text"

is_lesser_link(file) if file.link.installed

is_lesser_link(file) if {
	file.link
	regex.match(`(^|/)skills(/|$)`, file.path)
}

# The agents that get a file's text, at once or when they need it.
loaders(file) := {reading.agent |
	some reading in file.readings
	not reading.activation in {"never", "may-load"}
}

# The readings that have a caveat of this cause, each with that caveat.
doubted(file, cause) := [object.union(reading, {"caveat": caveat}) |
	some reading in file.readings
	reading.activation != "never"
	some caveat in reading.caveats
	caveat.cause == cause
]

agents(readings) := sort({reading.agent | some reading in readings})

# "Antigravity will not load", or "may not" where that is not known.
refusal(readings) := $"{lib.agent_names(agents(readings))} {_verb(readings[0].activation)}"

_verb(activation) := object.get(_verbs, activation, "may not load")

_verbs := {
	"never": "will not load",
	"manual": "will not pick",
	"on-demand": "may not pick",
	"always": "will always load",
}

# It is an error that these readings drop a file when no other agent gets it either.
loss(file, readings) := {} if {
	readings[0].activation == "never"
	every reading in file.readings {
		reading.activation in {"never", "may-load"}
	}
} else := {"severity": "note"} if {
	file.kind == "workflow"
	readings[0].activation == "never" # another agent's command
} else := {"severity": "warning"}

# An error must be provable, so a doubt is a warning.
certainty(readings) := {} if readings[0].activation == "never"

certainty(readings) := {"severity": "warning"} if readings[0].activation != "never"

key(file, name) := [entry | some entry in file.frontmatter.keys; entry.name == name][0]

# Where a key's value stands, or the top of the file.
key_span(file, name) := lib.span(entry) if {
	entry := key(file, name)
	entry.raw != ""
} else := {"line": key(file, name).line} if {
	key(file, name)
} else := {"line": 1}

tokens(bytes, context) := $"~{lib.number(ceil(bytes / context.bytes_per_token))}"

# How a context is named in a message: not at all for the root.
place(context) := "" if context.folder == "."

place(context) := $" in {context.folder}" if context.folder != "."

# Whether the agent's context in a folder above is among these pairs of agent and folder.
has_above(context, pairs) if {
	context.folder != "."
	parts := split(context.folder, "/")
	some depth, _ in parts
	[context.agent, _folder(array.slice(parts, 0, depth))] in pairs
}

_folder([]) := "."

_folder(parts) := concat("/", parts) if parts != []

# The files that take most of a context, with their cost.
largest(context, most) := lib.some_of(names, most) if {
	names := [$"{pair[1]} ({tokens(-1 * pair[0], context)})" | some pair in by_size(context)]
}

by_size(context) := sort([[-1 * entry.bytes, entry.path] |
	some entry in context.entries
	entry.activation == "always"
	not _outside_budget(entry, context)
])

_outside_budget(entry, context) if {
	context.budget.project_only
	lib.files[entry.path].scope != "workspace"
}
