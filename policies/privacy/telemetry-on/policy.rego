# METADATA
# title: Telemetry is switched on
# description: An agent's settings file says that usage data is sent to its vendor.
# custom:
#   severity: note
#   precision: high
#   needs: [settings.topic=telemetry]
package agy.policies["telemetry-on"]

import data.agy.lib

findings contains finding if {
	some setting in input.settings
	setting.topic == "telemetry"
	setting.value == true

	finding := {
		"path": setting.path,
		"line": setting.line,
		"key": setting.key,
		"agents": [setting.agent],
		"message": $"{lib.agent_name[setting.agent]} is set to send usage data: {setting.key} is true.",
		"hint": "If you do not want that, switch it off in the agent's own settings, which may be synced from your account.",
	}
}
