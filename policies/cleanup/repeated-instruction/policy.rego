# METADATA
# title: An instruction keeps being typed
# description: The person has typed the same instruction in several unrelated conversations, and no rule holds it.
# custom:
#   severity: note
#   precision: medium
#   needs: [repeated_instructions]
#   action: make-rules
#   about: conversation
#   params: {conversations: 3}
package agy.policies["repeated-instruction"]

findings contains finding if {
	some instruction in input.repeated_instructions
	instruction.conversations >= data.agy.params["repeated-instruction"].conversations
	not instruction.held_by

	finding := object.union(_place(instruction.places[0]), {
		"key": instruction.text,
		"message": concat(" ", [
			$`You typed "{trim_right(instruction.text, ".。")}" in {instruction.conversations} unrelated conversations.`,
			"No rule says it.",
		]),
		"hint": _hint(instruction),
		"related": [object.union(_place(place), {"message": "typed again"}) |
			some i, place in instruction.places
			i > 0
		],
		"measure": instruction.conversations,
		"rank": 0 - instruction.conversations,
	})
}

_place(place) := object.filter(place, {"path", "line", "step"})

_hint(instruction) := $"If it always holds in {instruction.workspace}, add it to AGENTS.md there." if {
	instruction.workspace
} else := "If it always holds, make it a rule: a global one if it suits every project."
