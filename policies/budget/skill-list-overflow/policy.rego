# METADATA
# title: List of skills has no room for every description
# description: The agent lists the skills that do not fit by name alone, so the model cannot tell when to use them.
# custom:
#   severity: warning
#   precision: high
#   needs: [contexts.overflow]
#   action: load-rules
#   about: context
package agy.policies["skill-list-overflow"]

import data.agy.lib
import data.agy.lib.loading

findings contains finding if {
	some context in input.contexts
	not loading.has_above(context, overflowing)
	overflow := context.overflow
	names := [skill.name | some skill in overflow.skills]
	verdict := verdicts[overflow.certain]

	finding := {
		"path": overflow.skills[count(names) - 1].path,
		"severity": verdict[0],
		"key": $"{context.agent} {context.folder}",
		"measure": overflow.characters,
		"agents": [context.agent],
		"message": concat(" ", [
			$`{lib.agent_name[context.agent]} {verdict[1]} {lib.plural(count(names), "skill")} with no`,
			$"description{loading.place(context)}, such as {lib.some_of(names, 5)}.",
			$"The list takes {lib.number(overflow.characters)} characters, with room for ~{lib.number(overflow.limit)}.",
		]),
		"hint": `Shorten the descriptions, or give the skills that you call by name "disable-model-invocation: true".`,
	}
}

verdicts := {true: ["warning", "lists"], false: ["note", "may list"]}

overflowing := {[context.agent, context.folder] | some context in input.contexts; context.overflow}
