package agy.policies["missing-globs_test"]

import data.agy.lib.loading_test as make
import data.agy.policies["missing-globs"] as policy

test_stands_on_the_trigger if {
	facts := make.one_file(make.header("trigger", "glob"), make.blocked("no-globs", {}))
	[finding] := sort(policy.findings) with input as facts
	finding.line == 2
}

test_a_loaded_rule_is_quiet if {
	facts := make.one_file({}, {})
	count(policy.findings) == 0 with input as facts
}
