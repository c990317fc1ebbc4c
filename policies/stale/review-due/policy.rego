# METADATA
# title: Always-on text is due for review
# description: Text that loads on every turn has not been touched for a long time, while the project moved on.
# custom:
#   severity: note
#   precision: low
#   per_file: true
#   evidence: [git-history]
#   params:
#     days: 180
#     active_days: 30
package agy.policies["review-due"]

import data.agy.lib

params := data.agy.params["review-due"]

hint := "Read it again: delete what no longer holds, and move what is rarely needed to a skill."

findings contains finding if {
	some edit in input.last_edits
	edit.age_days >= params.days
	edit.active_days >= params.active_days

	finding := {
		"path": edit.path,
		"message": concat(" ", [
			$`This loads on every turn and has not changed for {lib.plural(edit.age_days, "day")}.`,
			$`The project has had {lib.plural(edit.commits_since, "commit")} since {edit.commit} on {edit.date}.`,
		]),
		"hint": hint,
	}
}

findings contains finding if {
	some file in input.files
	file.age_days >= params.days
	not file.path in committed
	lib.always_on(file)
	file.bytes > 0

	finding := {
		"path": file.path,
		"message": $`This loads on every turn and, by its file date, has not changed for {lib.plural(file.age_days, "day")}.`,
		"hint": hint,
	}
}

committed contains edit.path if some edit in input.last_edits
