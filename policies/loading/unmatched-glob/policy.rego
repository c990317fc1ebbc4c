# METADATA
# title: Rule's patterns match no file
# description: A glob rule loads only for a matching file, and the repository has none.
# custom:
#   severity: warning
#   precision: high
#   needs: [files.readings.globs.matches=false]
#   action: load-rules
package agy.policies["unmatched-glob"]

import data.agy.lib
import data.agy.lib.loading

findings contains loading.for_team(finding) if {
	some file in input.files
	readings := [reading | some reading in file.readings; unmatched(reading)]
	globs := readings[0].globs
	agents := loading.agents(readings)

	finding := object.union(loading.key_span(file, globs[0].key), {
		"path": file.path,
		"agents": agents,
		"message": $"{lib.agent_names(agents)} will not load this {readings[0].kind} for any file: {wording(globs)[0]}.",
		"hint": wording(globs)[1],
	})
}

unmatched(reading) if {
	reading.activation == "glob"
	every entry in reading.globs {
		entry.matches == false
	}
}

wording(globs) := [
	"it takes the brackets of this list for part of the pattern",
	$`Write {globs[0].key}: {concat(",", patterns(globs))} without brackets or quotes.`,
] if {
	globs[0].bracketed
} else := [$`it does not read "{entry.pattern}" as it is meant`, $"Write '{entry.instead}' in its place."] if {
	entry := [other | some other in globs; other.instead][0]
} else := [
	$`nothing in the repository matches {lib.some_of([$`"{pattern}"` | some pattern in patterns(globs)], 3)}`,
	"Point the pattern at where the files are now, or delete the rule.",
]

patterns(globs) := [entry.pattern | some entry in globs]
