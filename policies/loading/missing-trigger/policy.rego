# METADATA
# title: Rule has no trigger
# description: A rule whose frontmatter names no trigger is discarded without a word.
# custom:
#   severity: error
#   precision: very-high
#   needs: [files.readings.obstacle.cause=no-trigger]
#   action: load-rules
package agy.policies["missing-trigger"]

import data.agy.lib
import data.agy.lib.loading

findings contains finding if {
	some file in input.files
	regex.match(`\S`, file.text) # empty-file reports the rest
	readings := loading.hindered(file, {"no-trigger"})

	finding := object.union_n([
		{
			"path": file.path,
			"agents": loading.agents(readings),
			"message": $"{loading.refusal(readings)} this rule: {readings[0].obstacle.detail}.",
			"hint": hint(file, readings[0]),
		},
		loading.key_span(file, "trigger"),
		loading.certainty(readings),
		fix(file),
	])
}

hint(file, reading) := $"Start the file with frontmatter that sets {reading.obstacle.instead}." if {
	not reading.expects.triggers
} else := $`Add "trigger: {intended_trigger(file)}"; alwaysApply is another agent's key.` if {
	intended_trigger(file)
} else := `Its trigger does not count where it stands: the frontmatter's "---" must be the first line.` if {
	file.frontmatter.state == "absent"
	regex.match(`\A(?:.*\n){1,20}--- *\n(?:.+\n)*trigger:`, file.text)
} else := $`Rename the key "{sort(keys)[0]}" to "trigger".` if {
	keys := {key | some key, value in file.frontmatter.fields; value in reading.expects.triggers}
	count(keys) > 0
} else := `Add "trigger: glob" to load it for its patterns.` if {
	file.frontmatter.fields.globs
} else := $`Start the file with the lines "---", "trigger: always_on" and "---", or use {others}.` if {
	file.frontmatter.state == "absent"
	others := lib.series(array.slice(reading.expects.triggers, 1, count(reading.expects.triggers)), "or")
} else := $`Set "trigger" to {lib.series(reading.expects.triggers, "or")}.`

# What the author asked for with alwaysApply.
intended_trigger(file) := "always_on" if lower(file.frontmatter.fields.alwaysApply) == "true"

intended_trigger(file) := "glob" if {
	lower(file.frontmatter.fields.alwaysApply) == "false"
	file.frontmatter.fields.globs
}

# The old key stays, since other tools may read this folder.
fix(file) := {"fix": {
	"description": $"add trigger: {intended_trigger(file)}, which is what alwaysApply asks for",
	"line": old.line,
	"old": "alwaysApply",
	"new": $"trigger: {intended_trigger(file)}\nalwaysApply",
	"enables": true,
}} if {
	intended_trigger(file)
	contains(file.text, "\nalwaysApply:")
	old := loading.key(file, "alwaysApply")
	every key in file.frontmatter.keys {
		lower(key.name) != "trigger"
	}
} else := {}
