# METADATA
# title: Rule is past its own deadline
# description: A rule says until when it holds, and that day has passed.
# custom:
#   severity: warning
#   precision: high
#   needs: [deadlines]
package agy.policies["expired-rule"]

import data.agy.lib

findings contains finding if {
	some deadline in input.deadlines
	deadline.last_day < input.today

	finding := object.union_n([lib.span(deadline), {"path": deadline.path, "key": deadline.excerpt}, _words(deadline)])
}

_words(deadline) := words if {
	deadline.has_sequel
	words := {
		"severity": "note",
		"message": $`Part of this rule ran out on {deadline.last_day}. It says "{deadline.excerpt}".`,
		"hint": "Keep only the part that holds now.",
	}
} else := {
	"message": concat(" ", [
		$"This rule ran out on {deadline.last_day}, and the agent may still follow it.",
		$`It says "{deadline.excerpt}".`,
	]),
	"hint": "Delete it, or give it a new date.",
}
