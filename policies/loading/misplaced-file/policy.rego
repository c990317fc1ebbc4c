# METADATA
# title: File is where the agent does not look
# description: A rule or skill has the wrong depth, folder or name, or a manifest is invalid or names nothing.
# custom:
#   severity: warning
#   precision: high
#   needs: [files.readings.obstacle.cause=subfolder|file-name|folder, files.flaws]
#   action: load-rules
package agy.policies["misplaced-file"]

import data.agy.lib
import data.agy.lib.loading

findings contains finding if {
	some file in input.files
	readings := loading.hindered(file, {"subfolder", "file-name", "folder"})
	obstacle := readings[0].obstacle

	finding := object.union(mercy(file), {
		"path": file.path,
		"agents": loading.agents(readings),
		"message": $"{loading.refusal(readings)} this file: {obstacle.detail}.",
		"hint": $"Move it to {obstacle.instead}.",
	})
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

flaws := {
	"syntax": ["Nothing in this manifest takes effect", "Write strict JSON: no comments and no trailing commas."],
	"names-nothing": ["This entry loads nothing", "Give the plain path of a file or folder that exists."],
}

# The agent can still open a file that always-on text points it to.
mercy(file) := {"severity": "note"} if {
	parts := split(file.path, "/")
	contains(always_on_text, concat("/", array.slice(parts, count(parts) - 2, count(parts))))
} else := {}

always_on_text := concat("\n", [file.text | some file in input.files; lib.always_on(file)])
