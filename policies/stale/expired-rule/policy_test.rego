package agy.policies["expired-rule_test"]

import data.agy.policies["expired-rule"] as policy

_input(day) := {"today": "2026-07-01", "deadlines": [{"path": "a.md", "line": 3, "last_day": day, "excerpt": "Wait"}]}

test_fires_the_day_after if {
	[finding] := sort(policy.findings) with input as _input("2026-06-30")
	[finding.path, finding.line] == ["a.md", 3]
	contains(finding.message, "ran out on 2026-06-30")
}

test_quiet_on_the_last_day if {
	count(policy.findings) == 0 with input as _input("2026-07-01")
}

test_a_rule_with_a_sequel_is_a_note if {
	deadline := {"path": "a.md", "line": 3, "last_day": "2026-06-30", "excerpt": "Wait", "has_sequel": true}
	[finding] := sort(policy.findings) with input as {"today": "2026-07-01", "deadlines": [deadline]}
	finding.severity == "note"
}
