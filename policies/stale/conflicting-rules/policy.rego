# METADATA
# title: Two rules contradict each other
# description: Two lines in one context demand and forbid the same thing.
# custom:
#   severity: warning
#   precision: high
#   needs: [conflicts]
package agy.policies["conflicting-rules"]

findings contains finding if {
	some conflict in input.conflicts
	other := conflict.other

	finding := {
		"path": conflict.path,
		"line": conflict.line,
		"key": conflict.excerpt,
		"message": concat(" ", [
			"The agent cannot follow both of two rules that load together.",
			$`This line says "{conflict.excerpt}", and {other.path}:{other.line} says "{other.excerpt}".`,
		]),
		"hint": "Delete the one that no longer holds, or say in each when it applies.",
		"related": [{"path": other.path, "line": other.line, "message": "says the opposite"}],
		"agents": conflict.agents,
	}
}
