package agy.policies["machine-path_test"]

import data.agy.policies["machine-path"] as policy

link(line, changes) := object.union(
	{"path": "a.md", "line": line, "column": 1, "written": "/home/kim/a.go", "user": "kim", "cues": []},
	changes,
)

judged(facts) := found if found := policy.findings with input as {"machine_paths": facts}

test_one_finding_for_a_file if {
	[[f.line, count(f.related)] | some f in judged([link(7, {}), link(2, {})])] == [[2, 1]]
}

test_quiet_on_shared_homes_and_examples if {
	every changes in [{"user": "Runner"}, {"user": "<you>"}, {"cues": ["example"]}] {
		count(judged([link(1, changes)])) == 0
	}
}

test_an_example_that_leads_into_the_repository_counts if {
	count(judged([link(1, {"cues": ["example"], "target": "a.go"})])) == 1
}
