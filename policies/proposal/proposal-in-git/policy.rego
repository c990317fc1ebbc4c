# METADATA
# title: A proposal is committed
# description: A learning_proposal.md is tracked by git.
# custom:
#   severity: warning
#   precision: very-high
#   needs: [proposals.tracked]
#   evidence: [git-index]
package agy.policies["proposal-in-git"]

import data.agy.lib.moves

findings contains finding if {
	some proposal in input.proposals
	proposal.tracked

	finding := {
		"path": proposal.path,
		"message": concat(" ", [
			"Git tracks this proposal, so everyone with the repository can read it.",
			"A proposal is a draft from one conversation, and often holds details of it.",
		]),
		"hint": $`Untrack it with "git rm --cached {moves.word(proposal.path)}", and add learning_proposal.md to .gitignore.`,
	}
}
