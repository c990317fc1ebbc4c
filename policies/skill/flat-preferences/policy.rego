# METADATA
# title: Preferences are saved outside a skill's key
# description: user_prefs.json has values at its root, where another skill can overwrite them.
# custom:
#   severity: warning
#   precision: high
#   needs: [preferences.shared]
#   params:
#     allowed_keys: [$schema, $comment, _comment, version]
package agy.policies["flat-preferences"]

import data.agy.lib

allowed contains plain(key) if some key in data.agy.params["flat-preferences"].allowed_keys

# A skill with one answer may keep it right under its own name.
allowed contains plain(reading.name) if {
	some file in input.files
	some reading in file.readings
}

findings contains object.union(finding, lib.span(flat[0])) if {
	some saved in input.preferences
	saved.shared
	flat := [key |
		some key in saved.keys
		not key.object
		not plain(key.name) in allowed
	]
	names := lib.some_of([$"\"{key.name}\"" | some key in flat], 3)

	finding := {
		"path": saved.path,
		"message": $"Another skill can overwrite what is saved at the root of this file: {names}.",
		"hint": "Keep each skill's answers in an object under a key of its own, and tell the skill to save them there.",
		"measure": count(flat),
	}
}

plain(name) := lower(replace(name, "-", "_"))
