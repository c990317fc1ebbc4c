package agy.policies["risky-hook_test"]

import data.agy.policies["risky-hook"] as policy

messages(change) := [finding.message | some finding in found] if {
	run := {"key": "k", "agent": "a", "agent_name": "A", "path": "a.json", "line": 1, "kind": "hook", "name": "Stop"}

	# regal ignore:with-outside-test-context
	found := policy.findings with input as {"auto_runs": [object.union(run, change)]}
}

test_an_old_command_is_quiet if messages({"command": "node a.js"}) == []

test_a_new_command_is_reported if {
	messages({"command": "node a.js", "new": true}) == [`With this change A runs "node a.js" by itself, on each Stop.`]
}

test_a_new_download_is_reported_once if count(messages({"command": "a", "download": "curl", "new": true})) == 1

test_a_new_approval_is_left_to_broad_permission if messages({"kind": "approval", "new": true}) == []
