package agy.policies["misplaced-file_test"]

import data.agy.lib.loading_test as make
import data.agy.policies["misplaced-file"] as policy

test_names_the_right_place if {
	facts := make.one_file({}, make.blocked("subfolder", {"instead": "rules/a.md"}))
	[finding] := sort(policy.findings) with input as facts
	finding.hint == "Move it to rules/a.md."
	not finding.severity
}

test_a_file_that_is_pointed_to_is_a_note if {
	stray := make.one_file({"path": "db/a.md"}, make.blocked("subfolder", {"instead": "a.md"}))
	index := make.one_file({"text": "See db/a.md."}, {})
	facts := object.union(stray, {"files": array.concat(stray.files, index.files)})
	[finding] := sort(policy.findings) with input as facts
	finding.severity == "note"
}

test_a_rule_shared_through_a_link_keeps_its_name if {
	linked := object.union(make.blocked("file-name", {"instead": "b/a.mdc"}), {"link": "b/a.md"})
	facts := make.one_file({}, linked)
	owner := object.union(make.blocked("no-trigger", {}), {"agent": "b"})
	file := object.union(facts.files[0], {"readings": array.concat(facts.files[0].readings, [owner])})
	[finding] := sort(policy.findings) with input as object.union(facts, {"files": [file]})
	startswith(finding.hint, "Put a copy at b/a.mdc")
	not finding.repair
}

test_a_flawed_manifest if {
	facts := make.one_file({"kind": "manifest", "flaws": [{"cause": "syntax", "line": 4, "detail": "x"}]}, {})
	[finding] := sort(policy.findings) with input as facts
	finding.line == 4
}

test_a_loaded_rule_is_quiet if {
	facts := make.one_file({}, {})
	count(policy.findings) == 0 with input as facts
}
