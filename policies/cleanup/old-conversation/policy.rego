# METADATA
# title: Conversation has long been idle
# description: A saved conversation has not been used for months.
# custom:
#   severity: note
#   precision: very-high
#   needs: [conversations]
#   mark: old
#   params: {days: 90}
package agy.policies["old-conversation"]

import data.agy.lib.cleanup

findings contains cleanup.removal(conversation, message, "If you no longer need it") if {
	days := data.agy.params["old-conversation"].days

	some conversation in cleanup.removable
	conversation.age_days >= days
	conversation.state != "index-only" # it takes no space, and orphaned-conversation reports it
	not cleanup.goes_with_parent(conversation)

	message := sprintf("%s has not been used for %d days.", [cleanup.name(conversation), conversation.age_days])
}
