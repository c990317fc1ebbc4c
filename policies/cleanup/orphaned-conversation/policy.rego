# METADATA
# title: Conversation has lost what it belongs to
# description: A conversation's workspace, record or parent is gone, or only its index entry is left.
# custom:
#   severity: note
#   precision: high
#   needs:
#     - conversations.state=index-only|side-files-only
#     - conversations.parent_gone
#     - conversations.workspace_exists=false
#   mark: orphaned
package agy.policies["orphaned-conversation"]

import data.agy.lib.cleanup

findings contains cleanup.removal(conversation, message, condition) if {
	some conversation in cleanup.removable
	[loss, condition] := _loss(conversation)
	message := concat(" ", [cleanup.name(conversation), loss])
}

# The first loss that applies, and when removing is right.
_loss(conversation) := [loss, "To tidy up"] if {
	conversation.state == "index-only"
	loss := $"is only an index entry. {conversation.agent_name} may list it, but its files are gone."
} else := [loss, "If you need none of them"] if {
	conversation.state == "side-files-only"
	not conversation.copies # its record may be in another store
	loss := $"has only side files left. The record that {conversation.agent_name} resumes from is gone."
} else := [loss, "If you no longer need it"] if {
	conversation.parent_gone
	conversation.relation == "subagent" # a fork is whole without its parent
	loss := $"is a subagent whose parent is gone. Conversation {conversation.parent} started it."
} else := [loss, "If the project was deleted and not moved"] if {
	conversation.workspace_exists == false
	not cleanup.goes_with_parent(conversation)
	loss := $"belongs to a folder that is gone. It was held in {conversation.workspace}."
}
