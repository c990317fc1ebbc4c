# METADATA
# title: Secret in a proposal
# description: A credential is in a /learn proposal, or in an earlier revision of one.
# custom:
#   severity: error
#   precision: high
#   needs: [secrets.holder=proposal]
#   action: rotate-keys
#   secret: true
package agy.policies["secret-in-proposal"]

import data.agy.lib.secrets

findings contains finding if {
	some trail in secrets.trails("proposal")
	some place in secrets.first_in_each_file(trail, "proposal")

	finding := object.union_n([secrets.finding(place, trail), secrets.lowered_by(trail, doubtful(place)), {
		"message": $"{secrets.subject(place)} is in a proposal, on its way into a rule.{secrets.in_git(trail)}",
		"hint": secrets.advice(place, "Do not approve the proposal as it is; its earlier revisions may hold copies."),
	}])
}

default doubtful(_) := false

doubtful(place) if place.weak

doubtful(place) if {
	place.generic
	place.bare
}
