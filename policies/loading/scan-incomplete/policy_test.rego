package agy.policies["scan-incomplete_test"]

import data.agy.lib.loading_test as make
import data.agy.policies["scan-incomplete"] as policy

test_names_the_cause if {
	facts := make.one_file({"problem": {"cause": "binary", "detail": "it is binary"}}, {})
	[finding] := sort(policy.findings) with input as facts
	contains(finding.message, "it is binary")
	not finding.severity
}

test_a_link_out_is_a_warning if {
	facts := make.one_file({"problem": {"cause": "outside", "detail": "x"}}, {})
	[finding] := sort(policy.findings) with input as facts
	finding.severity == "warning"
}

test_flawed_settings if {
	facts := make.one_file({"kind": "settings", "flaws": [{"cause": "syntax", "line": 2, "detail": "x"}]}, {})
	[finding] := sort(policy.findings) with input as facts
	[finding.severity, finding.line] == ["warning", 2]
}

test_a_loaded_rule_is_quiet if {
	facts := make.one_file({}, {})
	count(policy.findings) == 0 with input as facts
}
