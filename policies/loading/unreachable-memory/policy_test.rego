package agy.policies["unreachable-memory_test"]

import data.agy.lib.loading_test as make
import data.agy.policies["unreachable-memory"] as policy

test_each_cause_is_told if {
	every cause in ["stranded", "unindexed"] {
		[finding] := sort(policy.findings) with input as make.one_file({}, {"caveats": [{"cause": cause}]})
		startswith(finding.message, "Ay may never")
	}
}

test_memory_that_is_switched_off_is_quiet if {
	facts := make.one_file({}, {"activation": "never", "caveats": [{"cause": "stranded"}]})
	count(policy.findings) == 0 with input as facts
}

test_reachable_memory_is_quiet if count(policy.findings) == 0 with input as make.one_file({}, {})
