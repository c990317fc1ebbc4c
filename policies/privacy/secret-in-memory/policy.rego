# METADATA
# title: Secret in a memory file
# description: A credential is in a file that an agent sends to its model, and that is often committed and shared.
# custom:
#   severity: error
#   precision: high
#   needs: [secrets.holder=memory]
#   action: rotate-keys
#   secret: true
package agy.policies["secret-in-memory"]

import data.agy.lib
import data.agy.lib.secrets

findings contains finding if {
	some trail in secrets.trails("memory")
	some place in secrets.first_in_each_file(trail, "memory")

	finding := object.union_n([secrets.finding(place, trail), verdict(place, trail), {
		"message": concat("", [
			$"{secrets.subject(place)} is in {secrets.file_kind(place.path)}, where the agent can send it to the model.",
			secrets.in_git(trail),
		]),
		"hint": secrets.advice(place, "Keep the new one in an environment variable, and put only its name here."),
	}])
}

verdict(place, trail) := {"severity": "note"} if {
	place.generic
	every other in trail {
		is_sample(other)
	}
} else := secrets.lowered_by(trail, doubtful(place))

# Nothing at this place says that a guess is someone's own secret.
is_sample(place) if place.in_test

is_sample(place) if {
	place.weak
	lib.files[place.path].kind == "resource"
	regex.match(`(?i)\.(csv|tsv)$`, place.path)
}

# A commit only repeats the file, and so does an agent that read it.
is_sample(place) if {
	place.holder == "commit"
	not place.commit.config
}

is_sample(place) if place.chat.source_kind

# A generic match counts in full only where someone wrote it down for the agent.
default doubtful(_) := false

doubtful(place) if place.weak

doubtful(place) if {
	place.generic
	place.bare
}

doubtful(place) if {
	place.generic
	lib.files[place.path].kind == "resource"
}
