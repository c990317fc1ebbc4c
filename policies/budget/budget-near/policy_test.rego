package agy.policies["budget-near_test"]

import data.agy.lib.loading_test as make
import data.agy.policies["budget-near"] as policy

_with(contexts) := {"agents": make.agents, "contexts": contexts}

test_just_above if {
	facts := _with([make.context(".", 49, "loaded")])
	[finding] := sort(policy.findings) with input as facts
	contains(finding.message, "82%")
}

test_at_the_threshold if {
	facts := _with([make.context(".", 48, "loaded")])
	count(policy.findings) == 0 with input as facts
}

test_over_is_left_to_its_own_policy if {
	facts := _with([make.context(".", 61, "demoted")])
	count(policy.findings) == 0 with input as facts
}

test_once_for_a_folder_and_those_below if {
	facts := _with([make.context("api", 50, "loaded"), make.context("api/v1/x", 55, "loaded")])
	[finding] := sort(policy.findings) with input as facts
	finding.key == "a api"
}

test_no_known_budget if {
	facts := _with([object.remove(make.context(".", 59, "loaded"), ["budget"])])
	count(policy.findings) == 0 with input as facts
}
