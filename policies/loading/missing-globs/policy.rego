# METADATA
# title: Glob rule has no pattern
# description: A rule with the glob trigger and no pattern can never match a file.
# custom:
#   severity: error
#   precision: very-high
#   needs: [files.readings.obstacle.cause=no-globs]
#   action: load-rules
package agy.policies["missing-globs"]

import data.agy.lib.loading

findings contains loading.for_team(finding) if {
	some file in input.files
	readings := loading.hindered(file, {"no-globs"})

	finding := object.union_n([
		{
			"path": file.path,
			"agents": loading.agents(readings),
			"message": $"{loading.refusal(readings)} this rule: its trigger is glob, and it has no pattern.",
			"hint": `Add a line such as globs: "src/**/*.ts, *.sql", or choose another trigger.`,
		},
		loading.key_span(file, "trigger"),
		loading.certainty(readings),
	])
}
