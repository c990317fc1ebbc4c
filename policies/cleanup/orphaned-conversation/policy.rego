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

# Of a conversation's losses, only the first of these is told.

findings contains cleanup.removal(_index_only, message, "To tidy up") if {
	message := "{name} is only an index entry. {agent_name} may list it, but its files are gone."
}

findings contains cleanup.removal(_side_files_only, message, "If you need none of them") if {
	message := "{name} has only side files left. The record that {agent_name} resumes from is gone."
}

findings contains cleanup.removal(_parent_gone - _record_gone, message, "If you no longer need it") if {
	message := "{name} is a subagent whose parent is gone. Conversation {parent} started it."
}

findings contains cleanup.removal(homeless, message, "If the project was deleted and not moved") if {
	homeless := cleanup.where("workspace_exists", false) - union({_record_gone, _parent_gone, cleanup.with_parent})
	message := "{name} belongs to a folder that is gone. It was held in {workspace}."
}

_index_only := cleanup.where("state", "index-only")

# With a copy, its record may be in another store.
_side_files_only := cleanup.where("state", "side-files-only") - cleanup.having("copies")

_record_gone := _index_only | _side_files_only

# A fork is whole without its parent.
_parent_gone := cleanup.having("parent_gone") & cleanup.where("relation", "subagent")
