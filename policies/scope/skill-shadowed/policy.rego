# METADATA
# title: Another skill of this name wins
# description: Two skills share a name, and the agent uses only the other one.
# custom:
#   severity: warning
#   precision: high
#   needs: [files.readings.obstacle.cause=shadowed]
#   action: load-rules
package agy.policies["skill-shadowed"]

import data.agy.lib
import data.agy.lib.loading

findings contains loading.for_team(finding) if {
	some file in input.files
	readings := loading.hindered(file, {"shadowed"})
	winner := lib.files[readings[0].obstacle.instead]
	winner.text != file.text # nothing is lost to a copy

	finding := object.union(leniency(file, winner), {
		"path": file.path,
		"key": readings[0].name,
		"agents": loading.agents(readings),
		"message": $`{loading.refusal(readings)} this {readings[0].kind}: {winner.path} is also called "{readings[0].name}".`,
		"hint": "Rename or delete one of the two.",
		"related": [{"path": winner.path, "message": "has the same name"}],
	})
}

# These are often meant: a project's own version of a global skill, or a workflow that a skill replaces.
leniency(file, winner) := {"severity": "note"} if {
	file.scope == "global"
	winner.scope == "workspace"
} else := {"severity": "note"} if {
	file.kind == "workflow"
} else := {}
