package agy.policies["secret-in-git_test"]

import data.agy.policies["secret-in-git"] as policy

committed := {
	"story": "a", "fingerprint": "a", "name": "token", "generic": false, "dismissed": false,
	"holder": "commit", "path": "a.md", "scope": "workspace", "line": 3, "date": "2026-06-01", "commit": {"id": "abc"},
}

test_prefers_the_commit_that_was_pushed if {
	pushed := object.union(committed, {"fingerprint": "b", "path": "b.md", "commit": {"remote": "origin/main"}})
	found := policy.findings with input as {"secrets": [committed, pushed]}

	{finding.path | some finding in found} == {"b.md"}
}

test_only_a_file_of_the_repository_speaks_for_the_commit if {
	file := object.union(object.remove(committed, {"commit"}), {"fingerprint": "b", "holder": "memory"})
	count(policy.findings) == 0 with input as {"secrets": [file, committed]}
	count(policy.findings) == 1 with input as {"secrets": [object.union(file, {"scope": "global"}), committed]}
}
