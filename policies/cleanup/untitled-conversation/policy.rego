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

findings contains cleanup.form(conversations, "{name} has no title, so it is hard to find again.", hint) if {
	silent := union({cleanup.having("title"), cleanup.having("copy_of"), cleanup.where("relation", "subagent")})
	untitled := cleanup.where("state", "ok") - silent
	no_rename := {i | some i in untitled; not input.conversations[i].how_to_rename}
	no_open := {i | some i in no_rename; not input.conversations[i].how_to_open}

	some hint, conversations in {
		"To name it, {how_to_rename}.": untitled - no_rename,
		"To see what it holds, {how_to_open}.": no_rename - no_open,
		"Note its ID, {id}, if you want to come back to it.": no_open,
	}
}
