package agy.policies["stale-dependency_test"]

import data.agy.policies["stale-dependency"] as policy

fact := {
	"path": "a.md", "line": 1, "column": 1, "written": "React 18", "form": "prose", "cues": [], "existed": "when-written",
	"name": "react", "manifest": "package.json", "older": true, "at_least": false,
}

fires(changes, kind) if {
	count(policy.findings) == 1 with input as {
		"files": [{"path": "a.md", "kind": kind}],
		"dependency_mismatches": [object.union(fact, changes)],
	}
}

test_removed if {
	fires({}, "rule")
	not fires({}, "skill")
	not fires({"cues": ["negated"]}, "rule")
}

test_version_left_behind if {
	fires({"declared": "^19"}, "rule")
	fires({"declared": "^19", "existed": "unknown"}, "rule")
	not fires({"declared": "^17", "existed": "unknown", "older": false}, "rule")
}

test_a_lower_bound_fails_only_for_a_language if {
	not fires({"declared": "^19", "at_least": true}, "rule")
	fires({"declared": "1.26", "at_least": true, "name": "go"}, "rule")
}
