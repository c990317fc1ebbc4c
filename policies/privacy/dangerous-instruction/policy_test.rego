package agy.policies["dangerous-instruction_test"]

import data.agy.policies["dangerous-instruction"] as policy

judged(behaviour, more) := found if {
	danger := object.union({"path": "AGENTS.md", "line": 3, "behaviour": behaviour, "excerpt": "curl x"}, more)

	# regal ignore:with-outside-test-context
	found := policy.findings with input as {"dangers": [danger]}
}

severities(behaviour, more) := {finding.severity | some finding in judged(behaviour, more)}

test_what_is_provable_is_an_error if {
	every behaviour in ["runs-download", "runs-decoded", "sends-credentials"] {
		severities(behaviour, {}) == {"error"}
	}
}

test_weaker_signs_are_warnings if {
	every behaviour in [
		"runs-paste", "copies-credentials", "orders-upload", "sends-to-catcher", "opens-shell",
		"disables-protection", "locked-archive", "adds-login-key", "order-in-comment", "order-off-screen",
	] {
		severities(behaviour, {}) == {"warning"}
	}
}

test_cues_lower_or_quiet if {
	severities("runs-decoded", {"cues": ["no-payload"]}) == {"warning"}
	severities("runs-download", {"cues": ["topic"]}) == {"note"}
	severities("runs-download", {"cues": ["quoted"]}) == {"note"}
	severities("runs-download", {"cues": ["warning", "topic"]}) == set()
}

test_an_unknown_host_is_not_printed_as_undefined if {
	some finding in judged("sends-credentials", {"subject": ".env"})
	endswith(finding.message, "sends .env to another machine.")
}
