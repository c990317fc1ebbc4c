package agy.policies["stale-dependency_test"]

import data.agy.policies["stale-dependency"] as policy

facts(changes, kind) := {
	"files": [{"path": "a.md", "kind": kind}],
	"dependency_mismatches": [object.union(
		{
			"path": "a.md", "line": 1, "column": 1, "written": "React 18", "form": "prose", "cues": [],
			"existed": "when-written", "name": "react", "manifest": "package.json", "older": true, "at_least": false,
		},
		changes,
	)],
}

test_removed if {
	count(policy.findings) == 1 with input as facts({}, "rule")
	count(policy.findings) == 0 with input as facts({}, "skill")
	count(policy.findings) == 0 with input as facts({"cues": ["negated"]}, "rule")
}

test_version_left_behind if {
	count(policy.findings) == 1 with input as facts({"declared": "^19"}, "rule")
	count(policy.findings) == 1 with input as facts({"declared": "^19", "existed": "unknown"}, "rule")
	count(policy.findings) == 0 with input as facts({"declared": "^17", "existed": "unknown", "older": false}, "rule")
}

test_an_old_version_beside_the_current_one_needs_proof if {
	contrast := {"declared": "^19", "names_current": true}
	count(policy.findings) == 1 with input as facts(contrast, "rule")
	count(policy.findings) == 0 with input as facts(object.union(contrast, {"existed": "unknown"}), "rule")
}

test_a_lower_bound_fails_only_for_a_language if {
	count(policy.findings) == 0 with input as facts({"declared": "^19", "at_least": true}, "rule")
	count(policy.findings) == 1 with input as facts({"declared": "1.26", "at_least": true, "name": "go"}, "rule")
}
