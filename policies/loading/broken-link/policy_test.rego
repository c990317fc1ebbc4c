package agy.policies["broken-link_test"]

import data.agy.lib.loading_test as make
import data.agy.policies["broken-link"] as policy

dead := {"state": "dead", "target": "gone"}

test_a_dead_link_to_a_skill_is_a_warning if {
	facts := make.one_file({"path": ".x/skills/ship", "link": dead}, {})
	[finding] := sort(policy.findings) with input as facts
	not finding.severity
}

test_what_is_installed_later_is_a_note if {
	facts := make.one_file({"link": object.union(dead, {"installed": true})}, {})
	[finding] := sort(policy.findings) with input as facts
	finding.severity == "note"
}

test_a_skipped_link_names_the_agent if {
	facts := make.one_file({}, make.blocked("link", {}))
	[finding] := sort(policy.findings) with input as facts
	startswith(finding.message, "Ay will not load")
}

test_another_dead_link_is_left_to_scan_incomplete if {
	facts := make.one_file({"link": dead}, {})
	count(policy.findings) == 0 with input as facts
}
