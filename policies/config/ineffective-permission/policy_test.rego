package agy.policies["ineffective-permission_test"]

import data.agy.policies["ineffective-permission"] as policy

severities(change) := [finding.severity | some finding in found] if {
	at := {"agent": "claude", "path": "a.json", "scope": "workspace", "line": 1}
	rule := {"decision": "deny", "rule": "Write(a)", "tool": "Write", "target": "a"}

	# regal ignore:with-outside-test-context
	found := policy.findings with input as {
		"config_files": [object.union(at, {"agent_name": "Claude Code", "role": "settings"})],
		"permissions": [object.union_n([at, rule, change])],
	}
}

test_severity_follows_what_is_relied_on[decision] if {
	some decision, want in {"deny": "error", "ask": "warning", "allow": "note"}
	severities({"decision": decision}) == [want]
}

test_a_rule_for_the_whole_tool_works if severities({"rule": "Write(*)", "target": "*"}) == []

test_an_unknown_tool_is_only_a_warning if severities({"tool": "Teleport"}) == ["warning"]

test_a_file_that_does_not_parse_is_reported_once_elsewhere if severities({"off": "unparsed"}) == []
