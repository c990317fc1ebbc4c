package agy.policies["stale-command_test"]

import data.agy.policies["stale-command"] as policy

facts(list, changes, kind) := {
	"files": [{"path": "a.md", "kind": kind}],
	list: [object.union(
		{
			"path": "a.md", "line": 1, "column": 1, "written": "yarn seed", "cues": [], "existed": "unknown", "tool": "yarn",
			"name": "seed", "manifest": "package.json", "certain": false,
			"installs": false, "manager": "pnpm", "source": "pnpm-lock.yaml",
		},
		changes,
	)],
}

test_a_script_needs_proof_or_certainty if {
	count(policy.findings) == 1 with input as facts("missing_scripts", {"existed": "when-written"}, "skill")
	count(policy.findings) == 1 with input as facts("missing_scripts", {"certain": true}, "rule")
	count(policy.findings) == 1 with input as facts("missing_scripts", {"name": "db:seed"}, "rule")
	count(policy.findings) == 0 with input as facts("missing_scripts", {}, "rule")
	count(policy.findings) == 0 with input as facts("missing_scripts", {"certain": true, "shown": true}, "rule")
	count(policy.findings) == 0 with input as facts("missing_scripts", {"certain": true}, "skill")
	count(policy.findings) == 0 with input as facts("missing_scripts", {"certain": true, "cues": ["hedged"]}, "rule")
}

test_a_manager_needs_proof_or_an_install if {
	count(policy.findings) == 1 with input as facts("other_managers", {"existed": "when-written"}, "rule")
	count(policy.findings) == 1 with input as facts("other_managers", {"installs": true}, "rule")
	count(policy.findings) == 0 with input as facts("other_managers", {}, "rule")
	count(policy.findings) == 0 with input as facts("other_managers", {"installs": true, "cues": ["negated"]}, "rule")
}
