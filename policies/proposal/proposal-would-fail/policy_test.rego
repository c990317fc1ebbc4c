package agy.policies["proposal-would-fail_test"]

import data.agy.policies["proposal-would-fail"] as policy

_load(bytes) := {"bytes": bytes, "limit_bytes": 300, "bytes_per_token": 3}

_target(line, effect) := {"path": "r.md", "line": line, "state": "pending", "effect": object.union(
	{"agent": "x", "agent_name": "X", "activation": "always", "before": _load(200), "after": _load(251)},
	effect,
)}

_input(days, targets) := {"proposals": [{"path": "p.md", "age_days": days, "reviewed": false, "targets": targets}]}

_ignored := {"activation": "never", "obstacle": {"cause": "no-trigger", "detail": "it has no trigger"}}

test_quiet_when_it_loads_and_fits if {
	count(policy.findings) == 0 with input as _input(0, [_target(3, {})])
}

test_ignored_until_it_is_too_old if {
	[finding] := sort(policy.findings) with input as _input(14, [_target(3, _ignored)])
	finding.message == "Applied as written, X would not load r.md: it has no trigger."
	count(policy.findings) == 0 with input as _input(15, [_target(3, _ignored)])
}

test_an_unknown_cut_says_may if {
	cut := {"line": 9, "size": 25000, "limit": 24000, "unit": "bytes", "certain": false}
	[finding] := sort(policy.findings) with input as _input(0, [_target(3, {"cut": cut})])
	startswith(finding.message, "Applied as written, X may cut r.md at line 9.")
}

test_names_what_would_be_demoted if {
	effect := {"after": _load(330), "demoted": ["big.md"]}
	[finding] := sort(policy.findings) with input as _input(0, [_target(3, effect)])
	endswith(finding.message, "stop loading big.md. Always-on text would take ~110 of 100 tokens.")
}

test_changes_that_fit_only_apart if {
	[finding] := sort(policy.findings) with input as _input(0, [_target(3, {}), _target(7, {})])
	finding.line == 3
	count(policy.findings) == 0 with input as _input(0, [_target(3, {}), _target(7, {"after": _load(249)})])
}

test_repeats_are_one_finding_and_conflicts_one_each if {
	overlaps := [{"line": line, "other": {"path": "a.md", "line": line, "excerpt": $"Rule {line}"}} | some line in [5, 6]]
	count(policy.findings) == 1 with input as _input(0, [_target(3, {"repeats": overlaps})])
	count(policy.findings) == 2 with input as _input(0, [_target(3, {"conflicts": overlaps})])
}
