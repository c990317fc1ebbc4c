package agy.policies["file-truncated_test"]

import data.agy.lib.loading_test as make
import data.agy.policies["file-truncated"] as policy

_cut := {"line": 240, "size": 25000, "limit": 24000, "unit": "bytes", "certain": true, "lost_lines": 1}

test_stands_on_the_first_lost_line if {
	facts := make.one_file({}, {"cut": object.union(_cut, {"lost_headings": ["Releases"]})})
	[finding] := sort(policy.findings) with input as facts
	finding.line == 240
	contains(finding.message, `1 line, with "Releases"`)
}

test_an_unknown_effect_is_a_warning if {
	facts := make.one_file({}, {"cut": object.union(_cut, {"certain": false})})
	[finding] := sort(policy.findings) with input as facts
	finding.severity == "warning"
}

test_an_unknown_effect_on_a_workflow_is_a_note if {
	facts := make.one_file({}, {"kind": "workflow", "cut": object.union(_cut, {"certain": false})})
	[finding] := sort(policy.findings) with input as facts
	finding.severity == "note"
}

test_two_agents_give_one_finding if {
	late := {"agent": "a", "bytes": 1, "cut": object.union(_cut, {"line": 300})}
	facts := make.one_file({"readings": [late, {"agent": "b", "bytes": 1, "cut": _cut}]}, {})
	[finding] := sort(policy.findings) with input as facts
	[finding.line, finding.agents] == [240, ["a", "b"]]
	endswith(finding.message, "Ay stops reading at line 300.")
}

test_a_loaded_rule_is_quiet if {
	facts := make.one_file({}, {})
	count(policy.findings) == 0 with input as facts
}
