# METADATA
# title: Budget is nearly used up
# description: The always-on text is close to the size at which the agent starts to drop some of it.
# custom:
#   severity: note
#   precision: high
#   about: context
#   params:
#     percent: 80
package agy.policies["budget-near"]

import data.agy.lib
import data.agy.lib.loading

findings contains finding if {
	some context in input.contexts
	[context.agent, context.folder] in crowded
	context.budget.bytes <= context.budget.limit_bytes
	not loading.has_above(context, crowded)
	percent := ceil((100 * context.budget.bytes) / context.budget.limit_bytes)

	finding := {
		"path": loading.by_size(context)[0][1],
		"key": $"{context.agent} {context.folder}",
		"measure": context.budget.bytes,
		"agents": [context.agent],
		"message": concat(" ", [
			$"Always-on text fills {percent}% of {lib.agent_name[context.agent]}'s budget{loading.place(context)}.",
			$"The largest in tokens: {loading.largest(context, 3)}.",
		]),
		"hint": "Move what is needed only sometimes into on-demand rules or skills.",
	}
}

crowded contains [context.agent, context.folder] if {
	some context in input.contexts
	100 * context.budget.bytes > data.agy.params["budget-near"].percent * context.budget.limit_bytes
}
