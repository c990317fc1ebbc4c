# METADATA
# title: Secret in the git history of an agent's file
# description: A credential is gone from the memory or config files, but a commit still holds it.
# custom:
#   severity: error
#   precision: high
#   needs: [secrets.holder=commit]
#   evidence: [git-history]
#   action: rotate-keys
#   secret: true
package agy.policies["secret-in-git"]

import data.agy.lib.secrets

findings contains finding if {
	some trail in secrets.trails("commit")
	not still_in_a_file(trail)
	place := secrets.worst_commit(trail)

	finding := object.union_n([secrets.finding(place, trail), secrets.lowered_by(trail, place.generic), {
		"message": concat(" ", [
			$"{secrets.subject(place)} is gone from this file but still in git.",
			$"It is on line {place.line} in commit {place.commit.id} of {place.date}, {secrets.reach(place.commit)}.",
		]),
		"hint": secrets.advice(place, remedy(place.commit)),
	}])
}

# That file's own finding names the commit.
still_in_a_file(trail) if {
	some place in trail
	place.scope == "workspace"
	place.holder != "commit"
}

remedy(commit) := "Rewriting the history will not reach the clones that others have." if {
	commit.remote
} else := "Drop it from the history before you push."
