package agy.policies["unused-skill_test"]

import data.agy.policies["unused-skill"] as policy

_input(facts) := {"skill_uses": [object.union(usual, facts)]} if {
	usual := {
		"path": "a/SKILL.md", "name": "deploy", "agents": ["claude"], "bytes": 200, "tokens": 50, "uses": 0,
		"conversations": 30, "since": "2026-05-01", "days": 60, "unreadable": 2,
	}
}

test_fires_at_both_limits if {
	[finding] := sort(policy.findings) with input as _input({})
	contains(finding.message, "~50 tokens on every turn")
	endswith(finding.message, "no use seen in 30 conversations since 2026-05-01, 2 unreadable.")
}

test_quiet_short_of_any_condition if {
	every facts in [{"uses": 1}, {"tokens": 0}, {"conversations": 29}, {"days": 59}, {"usable_elsewhere": true}] {
		count(policy.findings) == 0 with input as _input(facts)
	}
}
