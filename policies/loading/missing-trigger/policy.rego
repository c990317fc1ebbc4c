# METADATA
# title: Rule has no trigger
# description: A rule whose frontmatter names no trigger is discarded without a word.
# custom:
#   severity: error
#   precision: very-high
#   needs: [files.readings.obstacle.cause=no-trigger]
#   action: load-rules
package agy.policies["missing-trigger"]

import data.agy.lib.loading
import data.agy.lib.triggers

findings contains loading.for_team(finding) if {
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
} else := $"Add {triggers.advice(file, reading)}; alwaysApply is another agent's key." if {
	file.frontmatter.fields.alwaysApply
} else := `Its trigger does not count where it stands: the frontmatter's "---" must be the first line.` if {
	file.frontmatter.state == "absent"
	regex.match(`\A(?:.*\n){1,20}--- *\n(?:.+\n)*trigger:`, file.text)
} else := $`Rename the key "{sort(keys)[0]}" to "trigger".` if {
	keys := {key | some key, value in file.frontmatter.fields; value in reading.expects.triggers; fits(value, reading)}
	count(keys) > 0
} else := $`Start the file with two "---" lines, and between them put {triggers.advice(file, reading)}.` if {
	file.frontmatter.state == "absent"
} else := $"Add {triggers.advice(file, reading)}."

fits(trigger, _) if trigger != "always_on"

fits("always_on", reading) if not triggers.objection(reading)

# The old key stays, since other tools may read this folder.
fix(file) := {"fix": object.union(edit(file, trigger), {
	"description": $"add trigger: {trigger}, which is what {cause} asks for",
	"enables": true,
})} if {
	trigger := triggers.meant(file)
	cause := proof(file, trigger)
	[key | some key in file.frontmatter.keys; lower(key.name) == "trigger"; key.name != "trigger"] == []
} else := {}

proof(file, trigger) := "alwaysApply" if {
	trigger in {"always_on", "glob"}
	file.frontmatter.fields.alwaysApply
} else := triggers.glob_key(file) if {
	trigger == "glob"

	# Under another key, such as "activation", the author may have asked for something else.
	every value in file.frontmatter.fields {
		not value in {"always_on", "model_decision", "manual"}
	}
}

edit(file, trigger) := {"line": key.line, "old": "trigger:", "new": $"trigger: {trigger}"} if {
	key := loading.key(file, "trigger")
	contains(file.text, "\ntrigger:\n")
} else := {"line": key.line, "old": key.name, "new": $"trigger: {trigger}\n{key.name}"} if {
	not loading.key(file, "trigger")
	key := loading.key(file, proof(file, trigger))
	contains(file.text, $"\n{key.name}:")
}
