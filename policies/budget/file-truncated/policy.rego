# METADATA
# title: File is cut short
# description: A file is over the agent's size limit, and its end never reaches the model.
# custom:
#   severity: error
#   precision: very-high
#   needs: [files.readings.cut]
#   action: load-rules
package agy.policies["file-truncated"]

import data.agy.lib
import data.agy.lib.loading
import data.agy.lib.moves

findings contains loading.for_team(finding) if {
	some file in input.files
	readings := cutting(file)
	first := readings[0]
	others := [$" {verdict(reading)} at line {reading.cut.line}." | some i, reading in readings; i > 0]

	finding := object.union_n([
		leniency(first), {
			"path": file.path,
			"line": first.cut.line,
			"key": "size",
			"measure": first.bytes,
			"agents": loading.agents(readings),
			"message": concat("", array.concat([$"{verdict(first)} here: {reason(first)}. {loss(first.cut)}"], others)),
			"hint": hint(first),
		},
		remedy(file, first),
	])
}

# The readings with a cut: the certain ones first, then the earliest.
cutting(file) := [entry[2] | some entry in sort([[reading.cut.certain == false, reading.cut.line, reading] |
	some reading in file.readings
])]

verdict(reading) := $"{lib.agent_name[reading.agent]} {effect(reading.cut)}"

effect(cut) := $"skips to line {cut.resume_line}" if {
	cut.resume_line
} else := "stops reading" if {
	cut.certain
} else := "may stop reading"

reason(reading) := $"the files above it and its own {size} are over the {limit} that they share" if {
	reading.cut.shared
	size := $"{lib.number(reading.cut.size)} {reading.cut.unit}"
	limit := lib.number(reading.cut.limit)
} else := $"{subject(reading)} has {size}, and the limit is {lib.number(reading.cut.limit)}" if {
	size := $"{lib.number(reading.cut.size)} {reading.cut.unit}"
}

subject(reading) := "with its includes the file" if {
	some include in reading.includes
	include.state in {"inlined", "sized"}
} else := "the file"

loss(cut) := $`That loses {lib.plural(cut.lost_lines, "line")}, with {lib.some_of(headings, 4)}.` if {
	headings := [$`"{heading}"` | some heading in cut.lost_headings]
	headings != []
} else := $`That loses {lib.plural(cut.lost_lines, "line")}.`

# A skill needs room for the link that stays behind.
remedy(file, reading) := {"move": move, "hint": $"Load line {move.line} onwards on demand: {command}."} if {
	last := reading.cut.line - sum([3 | file.kind == "skill"])
	move := moves.tail(file, [place | some place in file.breaks; place.line <= last])
	command := moves.command(file.path, move)
} else := {}

hint(reading) := "Prune the index, and move details into topic files." if {
	reading.kind == "auto-memory"
} else := "Shorten this file or the ones above it." if {
	reading.cut.shared
} else := "Move what is needed only sometimes into a file of its own."

# For a skill the limit is only the advice of the agent's validator. A workflow so long mostly comes from a kit,
# whose next release would undo an edit.
leniency(reading) := {} if {
	reading.cut.certain
} else := {"severity": "note"} if {
	reading.kind in {"skill", "workflow"}
} else := {"severity": "warning"}
