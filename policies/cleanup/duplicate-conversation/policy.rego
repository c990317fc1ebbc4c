# METADATA
# title: Conversation is a copy or a fork
# description: A conversation is stored twice, or repeats the history of the one it was forked from.
# custom:
#   severity: note
#   precision: high
#   needs: [conversations.copy_of, conversations.relation=fork]
#   mark: copy
package agy.policies["duplicate-conversation"]

import data.agy.lib.cleanup

findings contains finding if {
	some conversation in cleanup.removable
	related := [{"path": conversation.copy_of, "message": "the copy to keep"}]
	message := $"{cleanup.name(conversation)} is stored twice. Another store has a copy that is at least as recent."
	finding := object.union(cleanup.removal(conversation, message, _if_copy), {"related": related})
}

findings contains cleanup.removal(conversation, message, "If you no longer need this branch") if {
	some conversation in cleanup.removable
	conversation.relation == "fork"
	not conversation.parent_gone
	not conversation.copy_of

	message := $"{cleanup.name(conversation)} is a fork. It repeats the start of conversation {conversation.parent}."
}

_if_copy := "If you do not open it from this store"
