package agy.policies["broken-include_test"]

import data.agy.lib.loading_test as make
import data.agy.policies["broken-include"] as policy

_with(more) := make.one_file({}, {"includes": [object.union(include, more)]}) if {
	include := {"path": "a.md", "line": 5, "written": "b.md", "target": "b.md"}
}

test_missing if {
	facts := _with({"state": "missing"})
	[finding] := sort(policy.findings) with input as facts
	finding.line == 5
	not finding.severity
}

test_missing_outside_may_exist_elsewhere if {
	facts := _with({"state": "missing", "outside": true})
	[finding] := sort(policy.findings) with input as facts
	finding.severity == "warning"
}

test_a_further_mention_of_a_refused_file_is_a_note if {
	first := {"path": "a.md", "line": 5, "written": "b.mdc", "state": "refused", "refusal": "file-type"}
	facts := make.one_file({}, {"includes": [first, object.union(first, {"line": 9})]})
	found := policy.findings with input as facts
	{[finding.line, finding.severity] | some finding in found} == {[5, "warning"], [9, "note"]}
}

test_a_pointer_is_a_note if {
	facts := _with({"state": "pointer"})
	[finding] := sort(policy.findings) with input as facts
	finding.severity == "note"
}

test_a_pointer_to_loaded_text_is_quiet if {
	facts := _with({"state": "pointer", "target": "a.md"})
	count(policy.findings) == 0 with input as facts
}

test_inlined if {
	facts := _with({"state": "inlined"})
	count(policy.findings) == 0 with input as facts
}

test_a_misread_path_is_a_warning if {
	facts := _with({"state": "refused", "refusal": "misread", "misread": "b.md."})
	[finding] := sort(policy.findings) with input as facts
	finding.severity == "warning"
	contains(finding.message, `"b.md."`)
}

test_what_the_settings_exclude_is_quiet if {
	facts := _with({"state": "refused", "refusal": "excluded"})
	count(policy.findings) == 0 with input as facts
}
