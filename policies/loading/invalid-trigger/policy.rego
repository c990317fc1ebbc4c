# METADATA
# title: Rule has an unknown trigger
# description: A rule whose trigger is not one of the four values is discarded without a word.
# custom:
#   severity: error
#   precision: very-high
#   needs: [files.readings.obstacle.cause=unknown-trigger]
#   action: load-rules
package agy.policies["invalid-trigger"]

import data.agy.lib
import data.agy.lib.loading
import data.agy.lib.triggers

findings contains loading.for_team(finding) if {
	some file in input.files
	readings := loading.hindered(file, {"unknown-trigger"})

	finding := object.union_n([
		{
			"path": file.path,
			"agents": loading.agents(readings),
			"message": $"{loading.refusal(readings)} this rule: {readings[0].obstacle.detail}.",
			"hint": hint(file, readings[0]),
		},
		loading.key_span(file, "trigger"),
		loading.certainty(readings),
		fix(file, readings[0].obstacle),
	])
}

hint(file, reading) := $"Write {triggers.on_demand(file)}; with always_on, {triggers.objection(reading)}." if {
	reading.obstacle.instead == "always_on"
	triggers.objection(reading)
} else := $`Write "trigger: {reading.obstacle.instead}".` if {
	reading.obstacle.instead
} else := $`Write {triggers.advice(file, reading)}. The triggers are {lib.series(reading.expects.triggers, "and")}.`

fix(file, obstacle) := {"fix": {
	"description": $"spell the trigger {obstacle.instead}",
	"line": key.line,
	"old": written,
	"new": obstacle.instead,
	"enables": true,
}} if {
	key := loading.key(file, "trigger")
	written := file.frontmatter.fields.trigger
	is_string(written)
	contains(key.raw, written)
} else := {}
