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

	finding := object.union_n([secrets.finding(first, trail), verdict(first, trail), {
		"agents": sort({place.chat.agent | some place in chats}),
		"message": message(first, files - 1),
	}])
}

verdict(first, trail) := {
	"severity": "note",
	"hint": concat(" ", array.flatten([
		$"The agent only read it in a {first.chat.source_kind}, {first.chat.source}, so it is probably a sample.",
		[$`If it is yours, rotate it and run "{secrets.dismiss(first)} rotated".` | not first.dismissed],
	])),
} if {
	first.chat.source_kind
	readers := {place.chat.id | some place in trail; place.chat.source_kind}
	every place in trail {
		secondhand(place, readers)
	}
} else := object.union(secrets.lowered_by(trail, first.generic), {"hint": advice(first)})

# Nothing here says that the value is the person's: it was read, or is an echo of what was read.
secondhand(place, _) if place.chat.source_kind

secondhand(place, readers) if {
	place.chat.id in readers
	not place.chat.tool
	object.get(place.chat, "author", "") != "typed"
}

message(place, other_files) := concat("", array.flatten([
	$"{secrets.subject(place)} was {secrets.deed(place)}",
	[$" ({workspace})" | workspace := place.chat.workspace],
	[$" at step {step}" | step := place.step],
	[$" on {date}" | date := place.date],
	".",
	[$" It is in {lib.plural(other_files, "more history file")}." | other_files > 0],
]))

advice(place) := secrets.harmless(place) if {
	not place.dismissed
} else := concat(" ", array.flatten([
	remedy(place),
	[$"To open the conversation, {how}." | how := place.chat.open],
	[$"To remove the conversation, {how}." | how := place.chat.remove],
	"Other copies may remain, also with the model's provider.",
]))

# redact comes first, since a dismissal leaves every copy on disk.
remedy(place) := $"You have dismissed it. To overwrite its copies, run {redact(place)}." if {
	place.dismissed
} else := concat("", array.flatten([
	"Rotate it first",
	[", if it is real" | place.generic],
	$". Then run {redact(place)} to overwrite its copies, ",
	$`or "{secrets.dismiss(place)} rotated"`,
	[` (or "false")` | place.generic],
	" to stop reporting it.",
]))

redact(place) := $`"agy-audit redact {place.fingerprint}"`
