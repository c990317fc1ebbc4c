# METADATA
# title: Question has too many options
# description: A skill gives ask_question more options than a person can take in at a glance.
# custom:
#   severity: warning
#   precision: high
#   needs: [questions]
#   params: {max_options: 7}
package agy.policies["too-many-options"]

import data.agy.lib

most := data.agy.params["too-many-options"].max_options

findings contains object.union(finding, lib.span(question)) if {
	some question in input.questions
	total := count(question.options)
	total > most

	finding := {
		"path": question.path,
		"message": $"This question is hard to answer at a glance: it lists {total} options, more than {most}.",
		"hint": "Offer the five or so likeliest, or split it in two. The user can always type another answer.",
		"key": question.options[0].label,
		"measure": total,
	}
}
