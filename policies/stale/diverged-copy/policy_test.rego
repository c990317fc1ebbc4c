package agy.policies["diverged-copy_test"]

import data.agy.policies["diverged-copy"] as policy

test_says_what_differs if {
	copy := {"path": "a.md", "other": "b.md", "removal": {"state": "unstaged"}, "lacks": 2, "keeps": 0}
	some finding in policy.findings with input as {"diverged_copies": [copy]}
	contains(finding.message, "lacks 2 lines. An uncommitted change")
}

test_quiet_without_copies if count(policy.findings) == 0 with input as {"files": []}
