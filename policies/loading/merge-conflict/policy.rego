# METADATA
# title: Merge conflict was left in
# description: The file holds git's conflict markers outside a code block.
# custom:
#   severity: error
#   precision: very-high
#   needs: [merge_conflicts]
package agy.policies["merge-conflict"]

findings contains finding if {
	some conflict in input.merge_conflicts
	finding := object.union({"path": conflict.path, "line": conflict.line, "key": "conflict"}, wording(conflict))
}

wording(conflict) := {
	"message": $"The agent will read both sides of a merge conflict, from here to line {conflict.end_line}.",
	"hint": "Keep the side that is right, and delete the other and the markers.",
} if {
	conflict.whole
} else := {
	"severity": "warning",
	"message": "The agent will read a marker that a merge conflict left behind.",
	"hint": "Delete the marker, and check that the lines around it hold only one side.",
}
