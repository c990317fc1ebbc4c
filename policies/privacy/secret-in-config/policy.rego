# METADATA
# title: Secret in an agent's settings
# description: A credential is in settings, an MCP server, a hook or a remembered approval.
# custom:
#   severity: error
#   precision: high
#   needs: [secrets.holder=config, config_files.secrets]
#   action: rotate-keys
#   secret: true
package agy.policies["secret-in-config"]

import data.agy.lib.secrets

findings contains finding if {
	some trail in secrets.trails("config")
	some place in secrets.first_in_each_file(trail, "config")
	mild := count([other | some other in trail; other.path == place.path; not is_expected(other)]) == 0

	finding := object.union_n([secrets.finding(place, trail), secrets.lowered_by(trail, mild), {
		"message": $"{secrets.subject(place)} is {where(place)}.{secrets.in_git(trail)}",
		"hint": hint(place, mild),
	}])
}

values := {[file.path, secret.line, secret.column]: secret |
	some file in by_path
	some secret in file.secrets
}

# Two agents may read one file.
by_path := object.union_n([{file.path: file} | some file in input.config_files; file.secrets])

located(place) := values[[place.path, place.line, place.column]]

# A server needs its key, and a file that stays on this machine is a usual place for it.
is_expected(place) if {
	place.holder == "config"
	located(place).part == "server-credential"
	not by_path[place.path].tracked
}

holders := {
	"hook": "a command that runs by itself", "permission": "a remembered approval",
	"server": "an MCP server's settings", "server-credential": "an MCP server's settings",
}

where(place) := $"in {object.get(holders, object.get(found, "part", ""), "an agent's settings")}, at {found.key}" if {
	found := located(place)
} else := "in a file that configures an agent"

hint(place, true) := $`{remedy(place)} If it may stay, run "{secrets.dismiss(place)} false".` if {
	not place.dismissed
	not secrets.harmless(place)
} else := secrets.advice(place, remedy(place))

hint(place, false) := secrets.advice(place, remedy(place))

remedy(place) := "Delete this entry: it only saves a question." if {
	located(place).part == "permission"
} else := by_agent[by_path[place.path].agent] if {
	startswith(located(place).part, "server")
} else := "Keep the value in an environment variable, and put only its name here."

by_agent := {
	"antigravity": `Have the server read it from its environment: "${NAME}" may not expand in this file.`,
	"claude": `Keep the value in an environment variable, and write "${NAME}" here.`,
	"gemini": `Keep the value in an environment variable, and write "${NAME}" here.`,
	"cursor": `Keep the value in an environment variable, and write "${env:NAME}" here.`,
	"codex": `Keep the value in an environment variable, and name that in "env_vars" or "bearer_token_env_var".`,
}
