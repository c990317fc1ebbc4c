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

findings contains object.union(form, {"related": [{"path": "{copy_of}", "message": "the copy to keep"}]}) if {
	message := "{name} is stored twice. Another store has a copy that is at least as recent."
	form := cleanup.removal(cleanup.having("copy_of"), message, "If you do not open it from this store")
}

findings contains cleanup.removal(forks, message, "If you no longer need this branch") if {
	forks := cleanup.where("relation", "fork") - (cleanup.having("parent_gone") | cleanup.having("copy_of"))
	message := "{name} is a fork. It repeats the start of conversation {parent}."
}
