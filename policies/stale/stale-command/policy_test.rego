package agy.policies["stale-command_test"]

import data.agy.policies["stale-command"] as policy

fact := {
	"path": "a.md", "line": 1, "column": 1, "written": "yarn seed", "cues": [], "existed": "unknown", "tool": "yarn",
	"name": "seed", "manifest": "package.json", "certain": false,
	"installs": false, "manager": "pnpm", "source": "pnpm-lock.yaml",
}

fires(list, changes, kind) if {
	count(policy.findings) == 1 with input as {
		"files": [{"path": "a.md", "kind": kind}],
		list: [object.union(fact, changes)],
	}
}

test_a_script_needs_proof_or_certainty if {
	fires("missing_scripts", {"existed": "when-written"}, "skill")
	fires("missing_scripts", {"certain": true}, "rule")
	fires("missing_scripts", {"name": "db:seed"}, "rule")
	not fires("missing_scripts", {}, "rule")
	not fires("missing_scripts", {"certain": true}, "skill")
	not fires("missing_scripts", {"certain": true, "cues": ["hedged"]}, "rule")
}

test_a_manager_needs_proof_or_an_install if {
	fires("other_managers", {"existed": "when-written"}, "rule")
	fires("other_managers", {"installs": true}, "rule")
	not fires("other_managers", {}, "rule")
	not fires("other_managers", {"installs": true, "cues": ["negated"]}, "rule")
}
