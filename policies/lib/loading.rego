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

_with_obstacle(file, causes) := [reading | some reading in file.readings; reading.obstacle.cause in causes]

agents(readings) := sort({reading.agent | some reading in readings})

# "Antigravity will not load", or "may not" where that is not known.
refusal(readings) := $"{lib.agent_names(agents(readings))} {_verb(readings[0].activation)}"

_verb(activation) := object.get({"never": "will not load", "manual": "will not pick"}, activation, "may not load")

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
