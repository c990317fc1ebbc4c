package agy.policies["broad-permission_test"]

import data.agy.policies["broad-permission"] as policy

severities(file, change) := [finding.severity | some finding in found] if {
	at := {"agent": "claude", "path": "a.json", "scope": "workspace", "line": 1}
	rule := {"decision": "allow", "rule": "Bash", "grants": "run any command"}

	# regal ignore:with-outside-test-context
	found := policy.findings with input as {
		"config_files": [object.union_n([at, {"agent_name": "Claude Code", "role": "settings"}, file])],
		"permissions": [object.union_n([at, rule, change])],
	}
}

test_a_shared_file_is_a_warning if severities({}, {}) == ["warning"]

test_a_personal_file_is_a_note if severities({"personal": true}, {}) == ["note"]

test_an_interpreter_is_a_note if severities({}, {"through": "python"}) == ["note"]

test_a_rule_that_is_off_grants_nothing if severities({}, {"off": "misplaced"}) == []
