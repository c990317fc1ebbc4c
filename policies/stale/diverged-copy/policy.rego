# METADATA
# title: Copy was left behind
# description: Two copies of a rule or skill were equal, and only one was kept up.
# custom:
#   severity: note
#   precision: high
#   needs: [diverged_copies]
#   evidence: [git-history]
#   action: correct-text
package agy.policies["diverged-copy"]

import data.agy.lib
import data.agy.lib.staleness

findings contains finding if {
	some fact in input.diverged_copies
	differences := array.flatten([
		[$`lacks {lib.plural(fact.lacks, "line")}` | fact.lacks > 0],
		[$`keeps {lib.plural(fact.keeps, "old line")}` | fact.keeps > 0],
	])

	finding := {
		"path": fact.path,
		"key": fact.other,
		"message": concat(" ", [
			$`An agent that reads this copy of {fact.other} gets a text that {lib.series(differences, "and")}.`,
			$`{staleness.by_change(fact, "edited only that file")}.`,
		]),
		"hint": "Copy the change over, or keep one file and make the other a link to it.",
		"related": [{"path": fact.other, "message": "was kept up"}],
	}
}
