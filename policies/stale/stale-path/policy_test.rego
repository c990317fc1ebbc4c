package agy.policies["stale-path_test"]

import data.agy.policies["stale-path"] as policy

gone := {
	"path": "AGENTS.md", "line": 3, "column": 2, "written": "docs/a.md", "name": "docs/a.md", "target": "docs/a.md",
	"form": "code", "cues": [], "is_file": true, "existed": "when-written",
	"removal": {"state": "committed", "commit": "1a2b3c4", "date": "2026-03-01"},
}

judged(changes, activation) := found if {
	found := policy.findings with input as {
		"files": [{"path": "AGENTS.md", "readings": [{"activation": activation}]}],
		"missing_paths": [object.union(gone, changes)],
	}
}

severities(changes, activation) := [object.get(f, "severity", "error") | some f in judged(changes, activation)]

test_proof_is_an_error_that_names_the_commit if {
	some finding in judged({}, "always")
	not finding.severity
	contains(finding.message, "Commit 1a2b3c4 removed it on 2026-03-01")
}

test_less_is_a_warning if {
	severities({}, "on-demand") == ["warning"]
	severities({"existed": "when-saved"}, "always") == ["warning"]
	severities({"cues": ["example"]}, "always") == ["warning"]
}

test_quiet_without_proof_or_claim if {
	every changes in [{"existed": "once"}, {"existed": "unknown"}, {"cues": ["negated"]}, {"cues": ["created"]}] {
		severities(changes, "always") == []
	}
}

test_only_a_sure_rename_is_a_fix if {
	[f.fix.new | some f in judged({"rename": {"to": "b.md", "replacement": "./b.md"}}, "always")] == ["./b.md"]
	[f.fix | some f in judged({"rename": {"to": "b.md"}}, "always")] == []
}
