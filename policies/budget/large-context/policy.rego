# METADATA
# title: Much text is sent on every turn
# description: An agent with no budget of its own is sent a large amount of text before each request.
# custom:
#   severity: note
#   precision: high
#   needs: [contexts.unbudgeted]
#   about: context
#   params:
#     tokens: 25000
package agy.policies["large-context"]

import data.agy.lib
import data.agy.lib.loading

findings contains finding if {
	some context in large
	not loading.has_above(context, {[other.agent, other.folder] | some other in large})

	finding := {
		"path": loading.by_size(context)[0][1],
		"key": $"{context.agent} {context.folder}",
		"measure": size(context),
		"agents": [context.agent],
		"message": concat(" ", [
			$"{lib.agent_name[context.agent]} is sent {loading.tokens(size(context), context)} tokens",
			$"on every turn{loading.place(context)}. The largest: {loading.largest(context, 3)}.{listing(context)}",
		]),
		"hint": "Move what is needed only sometimes into skills, or into rules that are limited to some files.",
	}
}

large := [context |
	some context in input.contexts
	context.unbudgeted
	size(context) > data.agy.params["large-context"].tokens * context.bytes_per_token
]

size(context) := context.bytes + context.listing_bytes

listing(context) := $" The list of skills takes {loading.tokens(context.listing_bytes, context)}." if {
	context.listing_bytes * 10 >= size(context)
} else := ""
