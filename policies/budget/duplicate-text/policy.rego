# METADATA
# title: The same text loads twice
# description: The same passage loads twice in one context.
# custom:
#   severity: warning
#   precision: very-high
#   needs: [repeats]
#   action: save-tokens
#   params: {min_bytes: 100, warning_bytes: 1000}
package agy.policies["duplicate-text"]

import data.agy.lib

findings contains finding if {
	some repeat in input.repeats
	copies := [copy | some copy in repeat.copies; _matters(copy)]
	first := copies[0]
	wasted := sum([copy.bytes | some copy in copies])

	finding := object.union(_lowered(copies), {
		"path": first.path,
		"line": first.line,
		"key": repeat.path,
		"message": $"{_cost(repeat, copies, wasted)} {_evidence(repeat, first)}",
		"hint": _hint(first),
		"related": array.concat(
			[{"path": repeat.path, "line": repeat.line, "message": "loads first"}],
			[{"path": copy.path, "line": copy.line, "message": "another copy"} | some i, copy in copies; i > 0],
		),
		"agents": repeat.agents,
		"measure": wasted,
		"rank": 0 - wasted,
	})
}

# Nobody merges a few hundred bytes.
_lowered(copies) := {} if {
	sum([_weight(copy) | some copy in copies]) >= data.agy.params["duplicate-text"].warning_bytes
} else := {"severity": "note"}

_weight(copy) := copy.bytes if {
	copy.whole
} else := copy.prose_bytes

_matters(copy) if copy.whole

_matters(copy) if copy.prose_bytes >= data.agy.params["duplicate-text"].min_bytes

_cost(repeat, copies, wasted) := $"The same text loads {times} in {agents}, which wastes {bytes} a turn." if {
	times := _times(count(copies) + 1)
	agents := lib.agent_names(repeat.agents)
	bytes := lib.plural(wasted, "byte")
}

_times(2) := "twice"

_times(n) := $"{n} times" if n > 2

_evidence(repeat, copy) := $"Nearly all of this file is also in {repeat.path}." if {
	_differs(copy)
} else := $"This whole file is also in {repeat.path}." if {
	copy.whole
} else := $`"{copy.excerpt}"{_others(copy)} also on line {repeat.line}.` if {
	copy.path == repeat.path
} else := $`"{copy.excerpt}"{_others(copy)} also in {repeat.path}.`

_others(copy) := " is" if copy.passages == 1

_others(copy) := $` and {lib.plural(copy.passages - 1, "other passage")} are` if copy.passages > 1

# More than a title is the copy's own.
_differs(copy) if {
	copy.whole
	copy.own_bytes > 60
}

_hint(copy) := "Move what differs into one of the files, and make the other a link to it." if {
	_differs(copy)
} else := "Keep one file. If another agent needs this name, make it a link to that file." if {
	copy.whole
} else := "Keep the text in one place, so that the copies cannot drift apart."
