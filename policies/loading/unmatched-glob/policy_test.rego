package agy.policies["unmatched-glob_test"]

import data.agy.lib.loading_test as make
import data.agy.policies["unmatched-glob"] as policy

_with(globs) := make.one_file(make.header("globs", "db/*"), {"activation": "glob", "globs": globs})

_dead := {"pattern": "db/*", "key": "globs", "matches": false}

test_names_the_pattern if {
	facts := _with([_dead])
	[finding] := sort(policy.findings) with input as facts
	contains(finding.message, `"db/*"`)
}

test_one_match_is_enough if {
	facts := _with([_dead, {"pattern": "*.go", "key": "globs", "matches": true}])
	count(policy.findings) == 0 with input as facts
}

test_an_unknown_answer_is_quiet if {
	facts := _with([_dead, {"pattern": "vendor/*", "key": "globs"}])
	count(policy.findings) == 0 with input as facts
}

test_brackets_are_explained if {
	facts := _with([object.union(_dead, {"bracketed": true})])
	[finding] := sort(policy.findings) with input as facts
	contains(finding.message, "brackets")
}

test_proof_makes_it_an_error if {
	globs := [{"pattern": "db/*", "key": "globs", "matches": false}]
	reading := {"agent": "a", "kind": "rule", "activation": "glob", "globs": globs}
	base := {"agents": [{"id": "a", "name": "A"}], "files": [{"path": "a.md", "readings": [reading]}]}
	dead := {
		"path": "a.md", "line": 2, "column": 8, "written": "db/*", "key": "globs",
		"existed": "when-written", "matched": "db/a.sql",
	}

	some guess in policy.findings with input as base
	guess.severity == "warning"
	some proven in policy.findings with input as object.union(base, {"dead_globs": [dead]})
	not proven.severity
}
