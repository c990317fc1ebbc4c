# METADATA
# title: File is where the agent does not look
# description: A rule or skill has the wrong depth, folder or name, or a manifest is invalid or names nothing.
# custom:
#   severity: warning
#   precision: high
#   needs:
#     - files.readings.obstacle.cause=subfolder|file-name|folder|no-manifest|others-folder|others-name
#     - files.readings.caveats.cause=git-ignored
#     - files.flaws
#   action: load-rules
package agy.policies["misplaced-file"]

import data.agy.lib
import data.agy.lib.loading
import data.agy.lib.repairs

findings contains loading.for_team(finding) if {
	some file in input.files
	readings := loading.hindered(file, {"subfolder", "file-name", "folder", "no-manifest"})
	obstacle := readings[0].obstacle

	finding := object.union(mercy_or_repair(file, obstacle), {
		"path": file.path,
		"agents": loading.agents(readings),
		"message": $"{loading.refusal(readings)} this file: {obstacle.detail}.",
		"hint": advice(file, readings[0]),
	})
}

# The place is right for some agent, and that may be one which the scan did not find.
findings contains finding if {
	some file in input.files
	count(loading.loaders(file)) == 0
	readings := loading.hindered(file, {"others-folder", "others-name"})
	agents := loading.agents(readings)

	obstacle := readings[0].obstacle
	finding := {
		"path": file.path,
		"severity": "note",
		"key": "unread",
		"agents": agents,
		"message": $"{lib.agent_names(agents)} will not load this file, and perhaps no agent will: {obstacle.detail}.",
		"hint": hint(obstacle),
	}
}

findings contains loading.for_team(finding) if {
	some file in input.files
	agents := loading.agents(loading.doubted(file, "git-ignored"))
	agents != []

	finding := {
		"path": file.path,
		"severity": "note",
		"key": "git-ignored",
		"agents": agents,
		"message": $"{lib.agent_names(agents)} may not load this rule: its IDE was seen to skip what .gitignore lists.",
		"hint": "If the agent does not follow this rule, take it out of .gitignore.",
	}
}

findings contains finding if {
	some file in input.files
	file.kind == "manifest"
	some flaw in file.flaws

	finding := object.union(lib.span(flaw), {
		"path": file.path,
		"key": flaw.detail,
		"message": $"{flaws[flaw.cause][0]}: {flaw.detail}.",
		"hint": flaws[flaw.cause][1],
	})
}

# A move within a linked folder would take the file from the agents that read it where it is.
advice(file, reading) := $"Put a copy at {reading.obstacle.instead}: another agent needs this name." if {
	shared(file, reading.obstacle)
} else := hint(reading.obstacle)

shared(file, obstacle) if {
	obstacle.cause == "file-name"
	some linked in file.readings
	linked.obstacle == obstacle
	linked.link
	some other in file.readings
	object.get(other, ["obstacle", "cause"], "") != "file-name"
}

hint(obstacle) := $`Add {obstacle.instead}, with the plugin's "name" in it.` if {
	obstacle.cause == "no-manifest"
} else := $"Merge it into {obstacle.instead}, which exists." if {
	lib.files[obstacle.instead]
} else := $"Move it to {obstacle.instead}."

flaws := {
	"syntax": ["Nothing in this manifest takes effect", "Write strict JSON: no comments and no trailing commas."],
	"names-nothing": ["This entry loads nothing", "Give the plain path of a file or folder that exists."],
}

# The agent can still open a file that always-on text points it to.
mercy_or_repair(file, obstacle) := {"severity": "note"} if {
	is_pointed_to(file)
} else := {} if {
	shared(file, obstacle)
} else := repairs.rename(file, obstacle)

is_pointed_to(file) if {
	parts := split(file.path, "/")
	contains(always_on_text, concat("/", array.slice(parts, count(parts) - 2, count(parts))))
}

always_on_text := concat("\n", [file.text | some file in input.files; lib.always_on(file)])
