# METADATA
# title: Saved answer keeps its display prefix
# description: A value in user_prefs.json still starts with the label that marked it in a menu.
# custom:
#   severity: warning
#   precision: very-high
#   needs: [preferences.prefixes]
package agy.policies["leftover-prefix"]

import data.agy.lib

findings contains object.union(finding, lib.span(prefix)) if {
	some saved in input.preferences
	some prefix in saved.prefixes

	# Each run of the skill can add the label again, and one fix takes them all.
	some leftover in regex.find_n(`(?i)^(\(current (setting|selection)\) )+`, prefix.text, 1)
	label := regex.find_n(`^\(.*?\)`, leftover, 1)[0]

	finding := {
		"path": saved.path,
		"message": $"The answer saved as \"{prefix.key}\" will match no option: it still starts with \"{label}\".",
		"hint": "Remove the prefix, and tell the skill to strip it before it saves an answer.",
		"key": prefix.key,
		"fix": {
			"description": $"remove the prefix \"{label}\"",
			"line": prefix.line,
			"column": prefix.column,
			"old": leftover,
			"new": "",
		},
	}
}
