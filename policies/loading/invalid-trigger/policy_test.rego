package agy.policies["invalid-trigger_test"]

import data.agy.lib.loading_test as make
import data.agy.policies["invalid-trigger"] as policy

test_a_misspelling_is_fixed if {
	facts := make.one_file(make.header("trigger", "always"), make.blocked("unknown-trigger", {"instead": "always_on"}))
	[finding] := sort(policy.findings) with input as facts
	[finding.line, finding.fix.old, finding.fix.new] == [2, "always", "always_on"]
}

test_an_unknown_word_is_not_guessed_at if {
	facts := make.one_file(make.header("trigger", "save"), make.blocked("unknown-trigger", {}))
	[finding] := sort(policy.findings) with input as facts
	endswith(finding.hint, "The triggers are always_on and glob.")
	not finding.fix
}

test_a_loaded_rule_is_quiet if {
	facts := make.one_file({}, {})
	count(policy.findings) == 0 with input as facts
}
