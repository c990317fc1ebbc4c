package agy.policies["skill-list-overflow_test"]

import data.agy.lib.loading_test as make
import data.agy.policies["skill-list-overflow"] as policy

context(folder, certain) := {"agent": "a", "folder": folder, "overflow": {
	"characters": 1200, "limit": 1000, "certain": certain,
	"skills": [{"name": "ship", "path": "ship.md"}],
}}

test_it_names_the_skills_once if {
	facts := {"agents": make.agents, "contexts": [context(".", true), context("api", true)]}
	[finding] := sort(policy.findings) with input as facts
	startswith(finding.message, "Ay lists 1 skill with no description, such as ship.")
	finding.severity == "warning"
}

test_a_limit_that_was_not_seen_is_a_note if {
	[finding] := sort(policy.findings) with input as {"agents": make.agents, "contexts": [context(".", false)]}
	finding.severity == "note"
}

test_a_list_that_fits_is_quiet if {
	count(policy.findings) == 0 with input as {"agents": make.agents, "contexts": [make.context(".", 9, "loaded")]}
}
