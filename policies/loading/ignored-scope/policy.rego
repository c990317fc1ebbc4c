# METADATA
# title: Rule loads always, against its author's wish
# description: A rule limits itself with another agent's key, so this agent sends it on every turn.
# custom:
#   severity: warning
#   precision: high
#   needs: [files.readings.caveats.cause=foreign-scope]
#   action: save-tokens
package agy.policies["ignored-scope"]

import data.agy.lib
import data.agy.lib.loading

findings contains finding if {
	some file in input.files
	readings := loading.doubted(file, "foreign-scope")
	caveat := readings[0].caveat
	agents := loading.agents(readings)

	finding := object.union_n([loading.key_span(file, caveat.key), remedy(caveat), {
		"path": file.path,
		"key": "scope",
		"measure": readings[0].bytes,
		"agents": agents,
		"message": $`{lib.agent_names(agents)} will load this rule on every turn: "{caveat.key}" is another agent's key.`,
	}])
}

# Without patterns, the agent has no key that says the same.
remedy(caveat) := {"severity": "note", "hint": $`Limit it with "{caveat.instead}", or make it a skill.`} if {
	caveat.key in {"trigger", "alwaysApply"}
} else := {"hint": $`Give the same patterns under "{caveat.instead}".`}
