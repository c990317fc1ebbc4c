# METADATA
# description: What the cleanup policies share.
package agy.lib.cleanup

# What runs for each conversation joins its words with concat, since a template builds a set for each value.

# The conversations whose removal may be suggested.
removable := [conversation |
	some conversation in input.conversations
	not conversation.pinned
	not conversation.holds_worktree
	not conversation.is_base
	not conversation.in_use
]

# A subagent is opened and removed through its parent, so the parent's finding speaks for it.
goes_with_parent(conversation) if {
	conversation.relation == "subagent"
	not conversation.parent_gone
}

# The subject of a sentence about a conversation.
name(conversation) := concat("", [`"`, conversation.title, `"`]) if {
	conversation.title
} else := concat("", [`The conversation "`, conversation.label, `"`]) if {
	conversation.label
} else := concat(" ", ["Conversation", conversation.id])

# A finding that suggests removing a conversation. Its measure is the disk that this frees.
removal(conversation, message, condition) := {
	"path": conversation.path,
	"key": conversation.id,
	"message": message,
	"hint": concat("", [condition, ", ", _clean(conversation), conversation.how_to_remove, "."]),
	"agents": [conversation.agent],
	"measure": conversation.bytes,
	"rank": 0 - conversation.bytes,
}

# One without files of its own cannot be packed. The ID comes from a file, and is pasted into a shell.
_clean(conversation) := concat("", [`run "agy-audit clean `, conversation.id, `", which keeps it in a trash. Or `]) if {
	conversation.state != "index-only"
	conversation.bytes > 0
	regex.match(`^\w[\w.-]*$`, conversation.id)
} else := ""
