# METADATA
# title: Rule or skill has no description
# description: The model picks on-demand rules and skills by their description, so one without is not picked.
# custom:
#   severity: warning
#   precision: very-high
#   per_file: true
#   action: load-rules
package agy.policies["missing-description"]

import data.agy.lib
import data.agy.lib.loading

findings contains loading.for_team(finding) if {
	some file in input.files
	file.frontmatter.state == "absent"
	readings := loading.hindered(file, {"no-metadata"})

	finding := {
		"path": file.path,
		"line": 1,
		"agents": loading.agents(readings),
		"message": $"{loading.refusal(readings)} this skill: it has no frontmatter, and so no description.",
		"hint": `Start the file with a name and a description between two "---" lines.`,
	}
}

findings contains loading.for_team(finding) if {
	some file in input.files
	file.frontmatter.state == "valid"
	not file.frontmatter.fields.description
	readings := [reading | some reading in file.readings; reading.expects.description; not set_aside(reading)]
	readings != []
	readings[0].kind != "workflow"
	agents := loading.agents(readings)

	finding := object.union(loading.key_span(file, "description"), {
		"path": file.path,
		"agents": agents,
		"message": $"{lib.agent_names(agents)} cannot tell when to use this {readings[0].kind}: it has no description.",
		"hint": "Add a description that says what it does and when it applies.",
	})
}

# One report says so, of an earlier version.
findings contains loading.for_team(finding) if {
	some file in input.files
	file.kind == "workflow"
	file.frontmatter.state != "invalid"
	not file.frontmatter.fields.description
	not file.link
	agents := loading.agents([reading | some reading in file.readings; reading.expects.description; not reading.obstacle])
	agents != []

	finding := object.union(loading.key_span(file, "description"), {
		"path": file.path,
		"severity": "note",
		"agents": agents,
		"message": $"{lib.agent_names(agents)} may leave this workflow out of its slash menu: it has no description.",
		"hint": `Add "description: " and what it does, between two "---" lines at the top.`,
	})
}

set_aside(reading) if reading.obstacle.cause in {"excluded", "disabled", "no-manifest"}
