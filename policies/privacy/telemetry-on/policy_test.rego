package agy.policies["telemetry-on_test"]

import data.agy.lib.loading_test as make
import data.agy.policies["telemetry-on"] as policy

_with(value) := {"agents": make.agents, "settings": [setting]} if {
	setting := {"agent": "a", "topic": "telemetry", "path": "~/s.json", "line": 2, "key": "send", "value": value}
}

test_on if {
	facts := _with(true)
	[finding] := sort(policy.findings) with input as facts
	finding.line == 2
}

test_off if {
	facts := _with(false)
	count(policy.findings) == 0 with input as facts
}

test_an_absent_key_proves_nothing if {
	facts := {"agents": make.agents}
	count(policy.findings) == 0 with input as facts
}
