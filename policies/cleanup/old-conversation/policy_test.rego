package agy.policies["old-conversation_test"]

import data.agy.policies["old-conversation"] as policy

_input(facts) := {"conversations": [object.union(usual, facts)]} if {
	usual := {
		"agent": "antigravity", "agent_name": "Antigravity", "id": "c1", "path": "~/c1.db", "state": "ok",
		"title": "Fix billing", "bytes": 4096, "how_to_remove": "press F4",
	}
}

test_fires_from_the_limit_on if {
	[finding] := sort(policy.findings) with input as _input({"age_days": 90})
	finding.message == "{name} has not been used for {age_days} days."
	finding.conversations == {0}
	finding.frees
}

test_quiet_below_the_limit if {
	count(policy.findings) == 0 with input as _input({"age_days": 89})
}

test_quiet_when_the_age_is_unknown if {
	count(policy.findings) == 0 with input as _input({})
}

test_never_suggests_removing_what_must_be_kept if {
	every reason in ["pinned", "holds_worktree", "is_base", "in_use"] {
		count(policy.findings) == 0 with input as _input({"age_days": 400, reason: true})
	}
}

test_a_subagent_goes_with_its_parent if {
	count(policy.findings) == 0 with input as _input({"age_days": 400, "relation": "subagent"})
	facts := {"age_days": 400, "relation": "subagent", "parent_gone": true}
	count(policy.findings) == 1 with input as _input(facts)
}
