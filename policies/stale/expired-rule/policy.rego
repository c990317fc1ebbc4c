# METADATA
# title: Rule is past its own deadline
# description: A rule says until when it holds, and that day has passed.
# custom:
#   severity: warning
#   precision: high
package agy.policies["expired-rule"]

import data.agy.lib

findings contains finding if {
	some deadline in input.deadlines
	deadline.last_day < input.today

	finding := object.union(lib.span(deadline), {
		"path": deadline.path,
		"key": deadline.excerpt,
		"message": $`This rule ran out on {deadline.last_day}, and the agent may still follow it. It says "{deadline.excerpt}".`,
		"hint": "Delete it, or give it a new date.",
	})
}
