# METADATA
# title: Secret in a saved conversation
# description: A credential is in an agent's history, in plain text, and has probably been sent to the model.
# custom:
#   severity: error
#   precision: high
#   needs: [secrets.holder=conversation]
#   evidence: [free-pages]
#   action: rotate-keys
#   about: conversation
#   secret: true
package agy.policies["secret-in-history"]

import data.agy.lib
import data.agy.lib.secrets

findings contains finding if {
	some trail in secrets.trails("conversation")
	chats := [place | some place in trail; place.holder == "conversation"]
	first := chats[0]
	files := count({place.path | some place in chats}) + sum([place.unlisted_files | some place in chats])

	finding := object.union_n([secrets.finding(first, trail), secrets.lowered(first.generic), {
		"agents": sort({place.chat.agent | some place in chats}),
		"message": message(first, files - 1),
		"hint": hint(first),
	}])
}

message(place, other_files) := concat("", array.flatten([
	$"{secrets.subject(place)} was {secrets.deed(place)}",
	[$" ({workspace})" | workspace := place.chat.workspace],
	[$" at step {step}" | step := place.step],
	[$" on {date}" | date := place.date],
	".",
	[$" It is in {lib.plural(other_files, "more history file")}." | other_files > 0],
]))

hint(place) := concat(" ", array.flatten([
	secrets.rotate(place),
	[$"To open the conversation, {how}." | how := place.chat.open],
	[$"To remove the conversation, {how}." | how := place.chat.remove],
	"Other copies may remain, also with the model's provider.",
]))
