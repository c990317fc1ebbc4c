# METADATA
# title: Skill costs tokens and is not used
# description: The agent is told of a skill on every turn, and many conversations over a long time show no use of it.
# custom:
#   severity: note
#   precision: medium
#   needs: [skill_uses]
#   action: save-tokens
#   params: {conversations: 30, days: 60}
package agy.policies["unused-skill"]

import data.agy.lib

findings contains finding if {
	params := data.agy.params["unused-skill"]

	some skill in input.skill_uses
	skill.uses == 0
	skill.tokens > 0
	skill.conversations >= params.conversations
	skill.days >= params.days
	not skill.usable_elsewhere

	seen := $"no use seen in {lib.plural(skill.conversations, "conversation")} since {skill.since}"
	finding := {
		"path": skill.path,
		"key": skill.name,
		"message": concat(" ", [
			$`The skill "{skill.name}" costs ~{lib.plural(skill.tokens, "token")} on every turn, with`,
			$"{seen}, {lib.number(skill.unreadable)} unreadable.",
		]),
		"hint": "Remove it, or reword its description so that the agent knows when to use it.",
		"agents": skill.agents,
		"measure": skill.bytes,
		"rank": 0 - skill.tokens,
	}
}
