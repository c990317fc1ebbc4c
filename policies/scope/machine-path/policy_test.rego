package agy.policies["machine-path_test"]

import data.agy.policies["machine-path"] as policy

link(line, changes) := object.union(
	{"path": "a.md", "line": line, "column": 1, "written": "/home/kim/a.go", "user": "kim", "cues": []},
	changes,
)

test_one_finding_for_a_file if {
	[finding] := sort(policy.findings) with input.machine_paths as [link(7, {}), link(2, {})]
	finding.line == 2
	count(finding.related) == 1
}

test_quiet_on_shared_homes_and_examples if {
	every changes in [{"user": "Runner"}, {"user": "<you>"}, {"cues": ["example"]}] {
		count(policy.findings) == 0 with input.machine_paths as [link(1, changes)]
	}
}

test_an_example_that_leads_into_the_repository_counts if {
	count(policy.findings) == 1 with input.machine_paths as [link(1, {"cues": ["example"], "target": "a.go"})]
}
