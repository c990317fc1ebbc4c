# METADATA
# title: An instruction keeps being typed
# description: The person has typed the same instruction in unrelated conversations, and no loaded rule holds it.
# custom:
#   severity: note
#   precision: medium
#   needs: [repeated_instructions]
#   action: make-rules
#   about: conversation
#   params: {conversations: 3}
package agy.policies["repeated-instruction"]

import data.agy.lib.instructions

findings contains finding if {
	some instruction in input.repeated_instructions
	instruction.conversations >= data.agy.params["repeated-instruction"].conversations
	not instruction.held_by

	again := [object.union(instructions.place(place), {"message": "typed again"}) |
		some i, place in instruction.places
		i > 0
	]
	finding := object.union(instructions.place(instruction.places[0]), {
		"key": instruction.text,
		"message": concat(" ", [
			$"You typed {instructions.quoted(instruction.text)} in {instruction.conversations} unrelated conversations.",
			instructions.verdict(instruction),
		]),
		"hint": instructions.hint(instruction),
		"related": array.concat(instructions.causes(instruction), again),
		"measure": instruction.conversations,
		"rank": 0 - instruction.conversations,
	})
}
