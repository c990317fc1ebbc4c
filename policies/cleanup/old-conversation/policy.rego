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

findings contains cleanup.removal(idle - silent, message, "If you no longer need it") if {
	days := data.agy.params["old-conversation"].days
	idle := {i | input.conversations[i].age_days >= days}

	# An index entry takes no space, and orphaned-conversation reports it.
	silent := cleanup.where("state", "index-only") | cleanup.with_parent
	message := "{name} has not been used for {age_days} days."
}
