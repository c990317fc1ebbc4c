package agy.policies["broken-config_test"]

import data.agy.policies["broken-config"] as policy

severities(agent, hook) := [finding.severity | some finding in found] if {
	at := {"agent": agent, "path": "a.json", "scope": "workspace", "line": 1}

	# regal ignore:with-outside-test-context
	found := policy.findings with input as {
		"config_files": [object.union(at, {"agent_name": agent, "role": "settings"})],
		"hooks": [object.union_n([at, {"event": "AfterAgent", "event_line": 1, "command": "true", "group": {}}, hook])],
	}
}

timed(value) := {"fields": {"type": {"value": "command"}, "timeout": {"type": "number", "value": value, "line": 1}}}

test_a_timeout_in_seconds_kills_a_hook[value] if {
	some value, want in {"60": ["error"], "61": ["warning"], "300": ["warning"], "301": []}
	severities("gemini", timed(value)) == want
}

test_an_unknown_event_is_only_a_warning if severities("claude", timed("5")) == ["warning"]

test_an_agent_whose_events_are_not_known_is_left_alone if severities("windsurf", timed("5")) == []

test_a_hook_that_is_off_is_left_alone if severities("gemini", object.union(timed("5"), {"off": "disabled"})) == []
