# METADATA
# title: Rule's patterns match no file
# description: A glob rule loads only for a matching file, and the repository has none.
# custom:
#   severity: error
#   precision: high
#   needs: [files.readings.globs.matches=false, dead_globs.key]
#   action: load-rules
package agy.policies["unmatched-glob"]

import data.agy.lib
import data.agy.lib.loading
import data.agy.lib.staleness

findings contains loading.for_team(finding) if {
	some file in input.files
	readings := [reading | some reading in file.readings; unmatched(reading)]
	globs := readings[0].globs
	agents := loading.agents(readings)

	guess := object.union(loading.key_span(file, globs[0].key), {
		"path": file.path,
		"severity": "warning",
		"agents": agents,
		"message": $"{lib.agent_names(agents)} will not load this {readings[0].kind} for any file: {wording(globs)[0]}.",
		"hint": wording(globs)[1],
	})

	finding := with_proof(guess, dead(file))
}

# Another pattern keeps the rule alive, but it has lost files that are still there.
findings contains loading.for_team(finding) if {
	some fact in input.dead_globs
	fact.key
	file := lib.files[fact.path]
	readings := [reading | some reading in file.readings; reading.activation == "glob"]
	readings != []
	not true in {unmatched(reading) | some reading in readings}
	fact.rename
	not fact.rename.archived
	not fact.covered
	agents := loading.agents(readings)

	finding := object.union_n([lib.span(fact), staleness.glob_remedy([fact]), {
		"path": fact.path,
		"key": fact.written,
		"severity": "warning",
		"agents": agents,
		"message": concat(" ", [
			$`{lib.agent_names(agents)} will not load this {readings[0].kind} for the files that "{fact.written}" matched.`,
			staleness.glob_evidence(fact),
		]),
	}])
}

dead(file) := staleness.in_order([fact | some fact in input.dead_globs; fact.path == file.path; fact.key])

with_proof(guess, []) := guess

with_proof(guess, facts) := object.union_n([object.remove(guess, lifted), staleness.glob_remedy(facts), told]) if {
	first := array.concat([fact | some fact in facts; fact.rename], facts)[0]
	told := {"message": $"{guess.message} {staleness.glob_evidence(first)}"}
	lifted := {"severity" | first.existed == "when-written"}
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
