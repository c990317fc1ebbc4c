package agy.policies["proposal-in-git_test"]

import data.agy.policies["proposal-in-git"] as policy

test_only_a_tracked_proposal_fires if {
	proposals := [{"path": "a.md", "tracked": true, "age_days": 400}, {"path": "b.md", "tracked": false}]
	[finding] := sort(policy.findings) with input as {"proposals": proposals}
	finding.path == "a.md"
}
