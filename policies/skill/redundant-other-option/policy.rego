# METADATA
# title: Question lists its own "Other"
# description: A skill gives ask_question an option that repeats the tool's write-in field.
# custom:
#   severity: warning
#   precision: high
#   needs: [questions]
#   params:
#     labels: [
#       other, others, custom value, custom answer, custom input, something else, write-in, type your own,
#       khác, 其他, その他, otro, outro]
package agy.policies["redundant-other-option"]

import data.agy.lib

labels contains lower(label) if some label in data.agy.params["redundant-other-option"].labels

findings contains object.union(finding, lib.span(option)) if {
	some question in input.questions
	some option in question.options
	writes_in(lower(option.label))

	finding := {
		"path": question.path,
		"message": $"The option \"{option.label}\" repeats the field for typing an answer, which ask_question always shows.",
		"hint": "Remove the option. Someone who picks it gives the agent those words, not an answer.",
		"key": [question.options[0].label, option.label],
	}
}

# "Other", "Other (specify)" and "Other, please specify", but not "Other team decides".
writes_in(label) if trim_space(regex.replace(label, `\s*(\(.*|[,/]\s*(please|specify|custom)\b.*)$`, "")) in labels

# A bare "Custom" is often a real choice, such as a custom install.
writes_in(label) if regex.match(`^custom \((please )?(specify|type|enter|write)\b`, label)
