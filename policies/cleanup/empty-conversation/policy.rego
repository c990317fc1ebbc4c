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

findings contains cleanup.removal(conversation, message, "Unless you have just started it") if {
	some conversation in cleanup.removable
	conversation.state == "empty"

	message := $"{cleanup.name(conversation)} is empty. It has no steps to resume."
}
