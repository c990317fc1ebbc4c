package agy.policies["missing-description_test"]

import data.agy.lib.loading_test as make
import data.agy.policies["missing-description"] as policy

test_needed_and_absent if {
	facts := make.one_file({}, {"expects": {"description": true}})
	[finding] := sort(policy.findings) with input as facts
	finding.agents == ["a"]
}

test_needed_and_present if {
	facts := make.one_file(make.header("description", "For SQL."), {"expects": {"description": true}})
	count(policy.findings) == 0 with input as facts
}

test_a_skill_without_frontmatter if {
	facts := make.one_file({"frontmatter": {"state": "absent"}}, make.blocked("no-metadata", {}))
	[finding] := sort(policy.findings) with input as facts
	contains(finding.message, "no frontmatter")
}

test_not_needed if {
	facts := make.one_file({}, {"expects": {"description": false}})
	count(policy.findings) == 0 with input as facts
}
