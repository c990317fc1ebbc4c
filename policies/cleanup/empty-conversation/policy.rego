# METADATA
# title: Conversation is empty
# description: A saved conversation has no steps.
# custom:
#   severity: note
#   precision: very-high
#   needs: [conversations.state=empty]
#   mark: empty
package agy.policies["empty-conversation"]

import data.agy.lib.cleanup

findings contains cleanup.removal(empty, message, "Unless you have just started it") if {
	empty := cleanup.where("state", "empty")
	message := "{name} is empty. It has no steps to resume."
}
