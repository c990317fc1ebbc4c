package agy.policies["ignored-scope_test"]

import data.agy.lib.loading_test as make
import data.agy.policies["ignored-scope"] as policy

limited_by(key) := make.one_file({}, {"caveats": [{"cause": "foreign-scope", "key": key, "instead": "paths"}]})

test_patterns_under_a_foreign_key if {
	[finding] := sort(policy.findings) with input as limited_by("globs")
	contains(finding.hint, `"paths"`)
	not finding.severity
}

test_without_patterns_it_is_a_note if {
	[finding] := sort(policy.findings) with input as limited_by("trigger")
	finding.severity == "note"
}

test_a_plain_rule_is_quiet if count(policy.findings) == 0 with input as make.one_file({}, {})
