package agy.policies["review-due_test"]

import data.agy.policies["review-due"] as policy

edit(age, active) := {
	"path": "a.md", "commit": "1a2b3c4", "date": "2026-01-01",
	"age_days": age, "active_days": active, "commits_since": 9,
}

facts(file_age, edits) := {
	"files": [{"path": "a.md", "bytes": 9, "age_days": file_age, "readings": [{"activation": "always"}]}],
	"last_edits": edits,
}

test_a_committed_file_goes_by_its_commit if {
	count(policy.findings) == 1 with input as facts(0, [edit(180, 30)])
	count(policy.findings) == 0 with input as facts(400, [edit(179, 30)])
	count(policy.findings) == 0 with input as facts(400, [edit(400, 29)])
}

test_any_other_goes_by_its_date if {
	count(policy.findings) == 1 with input as facts(180, [])
	count(policy.findings) == 0 with input as facts(179, [])
}
