# METADATA
# title: Conversation has no title
# description: A saved conversation has no title, so it is hard to find again.
# custom:
#   severity: note
#   precision: very-high
#   needs: [conversations]
#   mark: untitled
package agy.policies["untitled-conversation"]

import data.agy.lib.cleanup

findings contains finding if {
	some conversation in input.conversations
	conversation.state == "ok"
	not conversation.title
	not conversation.relation == "subagent"
	not conversation.copy_of

	finding := {
		"path": conversation.path,
		"key": conversation.id,
		"message": concat(" ", [cleanup.name(conversation), "has no title, so it is hard to find again."]),
		"hint": _hint(conversation),
		"agents": [conversation.agent],
	}
}

_hint(conversation) := concat("", ["To name it, ", conversation.how_to_rename, "."]) if {
	conversation.how_to_rename
} else := concat("", ["To see what it holds, ", conversation.how_to_open, "."]) if {
	conversation.how_to_open
} else := $"Note its ID, {conversation.id}, if you want to come back to it."
