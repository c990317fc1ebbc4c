package agy.policies["large-context_test"]

import data.agy.lib.loading_test as make
import data.agy.policies["large-context"] as policy

sending(bytes, unbudgeted) := {"agents": make.agents, "contexts": [context]} if {
	sizes := {"bytes": bytes, "listing_bytes": 0, "unbudgeted": unbudgeted}
	context := object.union(make.context(".", bytes, "loaded"), sizes)
}

test_over_the_threshold if count(policy.findings) == 1 with input as sending(75001, true)

test_at_the_threshold if count(policy.findings) == 0 with input as sending(75000, true)

test_a_budget_has_its_own_policies if count(policy.findings) == 0 with input as sending(75001, false)
