package agy.policies["review-due_test"]

import data.agy.policies["review-due"] as policy

edit(age, active) := {
	"path": "a.md", "commit": "1a2b3c4", "date": "2026-01-01",
	"age_days": age, "active_days": active, "commits_since": 9,
}

fires(file_age, edits) if {
	count(policy.findings) == 1 with input as {
		"files": [{"path": "a.md", "bytes": 9, "age_days": file_age, "readings": [{"activation": "always"}]}],
		"last_edits": edits,
	}
}

test_a_committed_file_goes_by_its_commit if {
	fires(0, [edit(180, 30)])
	not fires(400, [edit(179, 30)])
	not fires(400, [edit(400, 29)])
}

test_any_other_goes_by_its_date if {
	fires(180, [])
	not fires(179, [])
}
