package agy.policies["budget-exceeded_test"]

import data.agy.lib.loading_test as make
import data.agy.policies["budget-exceeded"] as policy

_with(contexts) := {"agents": make.agents, "contexts": contexts}

test_once_in_the_shallowest_folder if {
	facts := _with([make.context("a/b", 90, "demoted"), make.context("z", 63, "demoted")])
	[finding] := sort(policy.findings) with input as facts
	finding.measure == 63
	contains(finding.message, "pointer in z:")
	startswith(finding.hint, "Cut ~1 tokens")
}

test_over_in_bytes_only if {
	facts := _with([object.union(make.context(".", 90, "demoted"), {"budget": {"characters": 60}})])
	[finding] := sort(policy.findings) with input as facts
	finding.severity == "warning"
}

test_exactly_full if {
	facts := _with([make.context(".", 60, "loaded")])
	count(policy.findings) == 0 with input as facts
}
