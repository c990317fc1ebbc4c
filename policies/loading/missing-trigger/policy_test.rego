package agy.policies["missing-trigger_test"]

import data.agy.lib.loading_test as make
import data.agy.policies["missing-trigger"] as policy

test_no_trigger_is_not_guessed if {
	facts := make.one_file({}, make.blocked("no-trigger", {}))
	[finding] := sort(policy.findings) with input as facts
	startswith(finding.message, "Ay will not load")
	not finding.fix
	not finding.severity
}

test_always_apply_is_fixed if {
	file := object.union(make.header("alwaysApply", "true"), {"text": "---\nalwaysApply: true\n---\n"})
	facts := make.one_file(file, make.blocked("no-trigger", {}))
	[finding] := sort(policy.findings) with input as facts
	finding.fix.new == "trigger: always_on\nalwaysApply"
}

test_a_doubt_is_a_warning if {
	facts := make.one_file({}, object.union(make.blocked("no-trigger", {}), {"activation": "may-load"}))
	[finding] := sort(policy.findings) with input as facts
	finding.severity == "warning"
}

test_an_empty_file_is_left_to_its_own_policy if {
	facts := make.one_file({"text": "\n"}, make.blocked("no-trigger", {}))
	count(policy.findings) == 0 with input as facts
}

test_a_loaded_rule_is_quiet if {
	facts := make.one_file({}, {})
	count(policy.findings) == 0 with input as facts
}
