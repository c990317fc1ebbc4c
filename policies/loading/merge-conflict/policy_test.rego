package agy.policies["merge-conflict_test"]

import data.agy.policies["merge-conflict"] as policy

severities(whole) := [object.get(finding, "severity", "error") | some finding in found] if {
	# regal ignore:with-outside-test-context
	found := policy.findings with input as {"merge_conflicts": [{"path": "a", "line": 1, "end_line": 5, "whole": whole}]}
}

test_a_whole_conflict_is_an_error if severities(true) == ["error"]

test_a_lone_marker_is_a_warning if severities(false) == ["warning"]
