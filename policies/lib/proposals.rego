# METADATA
# description: Look-ups for the policies that judge /learn proposals.
package agy.lib.proposals

# regal ignore:prefer-set-or-object-rule
by_path := {proposal.path: proposal | some proposal in input.proposals}

# A proposal is taken to await approval for some days, or for as long as someone asks about it.
is_current(proposal, _) if proposal.reviewed

is_current(proposal, days) if proposal.age_days <= days
