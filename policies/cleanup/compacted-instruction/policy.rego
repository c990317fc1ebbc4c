# METADATA
# title: An instruction was typed before a compaction
# description: A standing instruction was typed before a conversation was compacted, and no loaded rule holds it.
# custom:
#   severity: note
#   precision: medium
#   needs: [compacted_instructions]
#   action: make-rules
#   about: conversation
package agy.policies["compacted-instruction"]

import data.agy.lib.instructions

findings contains finding if {
	some instruction in input.compacted_instructions
	not instruction.held_by

	compaction := object.union(instructions.place(instruction.compaction), {"message": "the compaction"})
	finding := object.union(instructions.place(instruction.typed), {
		"key": instruction.text,
		"message": concat(" ", [
			$"You typed {instructions.quoted(instruction.text)}, and the conversation was {_how(instruction)} later,",
			"so the agent may have lost it.",
			instructions.verdict(instruction),
		]),
		"hint": instructions.hint(instruction),
		"related": array.concat(instructions.causes(instruction), [compaction]),
		"rank": 0 - instruction.conversations,
	})
}

_how(instruction) := "probably compacted" if {
	instruction.probable
} else := "compacted"
