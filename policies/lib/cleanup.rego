# METADATA
# description: What the cleanup policies share.
package agy.lib.cleanup

# There can be thousands of conversations, so these policies work on sets of their indexes.
# Each finding is a form for such a set, which the engine fills in: see policies/forms.go.

# The conversations that have a field, and those in which it has a given value.
having(field) := {i | input.conversations[i][field]}

where(field, value) := {i | input.conversations[i][field] == value}

# A subagent is opened and removed through its parent, so the parent's finding speaks for it.
with_parent := {i | some i in where("relation", "subagent"); not input.conversations[i].parent_gone}

form(conversations, message, hint) := {"conversations": conversations, "message": message, "hint": hint} if {
	count(conversations) > 0
}

# Suggests removing those of the conversations that need not stay. The measure of each is the disk that this frees.
removal(conversations, message, condition) := object.union(form(removable, message, hint), {"frees": true}) if {
	removable := conversations - _kept
	hint := concat("", [condition, ", {clean_or}{how_to_remove}."])
}

_kept := union({having(reason) | some reason in ["pinned", "holds_worktree", "is_base", "in_use"]})
