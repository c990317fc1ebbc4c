package agy.policies["stale-path_test"]

import data.agy.policies["stale-path"] as policy

facts(changes, activation) := {
	"files": [{"path": "AGENTS.md", "readings": [{"activation": activation}]}],
	"missing_paths": [object.union(
		{
			"path": "AGENTS.md", "line": 3, "column": 2, "written": "docs/a.md", "name": "docs/a.md",
			"target": "docs/a.md", "form": "code", "cues": [], "is_file": true, "existed": "when-written",
			"removal": {"state": "committed", "commit": "1a2b3c4", "date": "2026-03-01"},
		},
		changes,
	)],
}

test_proof_is_an_error_that_names_the_commit if {
	[finding] := sort(policy.findings) with input as facts({}, "always")
	not finding.severity
	contains(finding.message, "Commit 1a2b3c4 removed it on 2026-03-01")
}

test_less_is_a_warning if {
	every weaker in [
		facts({}, "on-demand"),
		facts({"existed": "when-saved"}, "always"),
		facts({"cues": ["example"]}, "always"),
	] {
		[finding] := sort(policy.findings) with input as weaker
		finding.severity == "warning"
	}
}

test_quiet_without_proof_or_claim if {
	every changes in [{"existed": "once"}, {"existed": "unknown"}, {"cues": ["negated"]}, {"cues": ["created"]}] {
		count(policy.findings) == 0 with input as facts(changes, "always")
	}
}

test_a_destination_is_excused_unless_it_is_source if {
	count(policy.findings) == 0 with input as facts({"cues": ["destination"]}, "always")
	count(policy.findings) == 1 with input as facts({"cues": ["destination"], "name": "src/a.ts"}, "always")
}

test_only_a_sure_rename_is_a_fix if {
	[sure] := sort(policy.findings) with input as facts({"rename": {"to": "b.md", "replacement": "./b.md"}}, "always")
	sure.fix.new == "./b.md"
	[unsure] := sort(policy.findings) with input as facts({"rename": {"to": "b.md"}}, "always")
	not unsure.fix
}

test_no_fix_when_another_file_bears_the_old_name[namesake] if {
	some namesake, fixes in {"guide/a.md": 0, "guide/b.md": 1}
	renamed := {"rename": {"to": "guide/b.md", "replacement": "guide/b.md"}, "namesake": namesake}

	some finding in policy.findings with input as facts(renamed, "always")
	count(object.filter(finding, {"fix"})) == fixes
	contains(finding.hint, namesake)
}
