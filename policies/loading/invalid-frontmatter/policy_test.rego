package agy.policies["invalid-frontmatter_test"]

import data.agy.lib.loading_test as make
import data.agy.policies["invalid-frontmatter"] as policy

test_stands_on_the_fault if {
	file := {"frontmatter": {"state": "invalid", "error": {"kind": "unclosed", "line": 3, "detail": "it is open"}}}
	facts := make.one_file(file, make.blocked("frontmatter", {}))
	[finding] := sort(policy.findings) with input as facts
	finding.line == 3
	contains(finding.message, "it is open")
}

test_an_agent_that_reads_no_frontmatter_is_unharmed if {
	file := {"frontmatter": {"state": "invalid", "error": {"kind": "unclosed", "line": 3, "detail": "it is open"}}}
	facts := make.one_file(file, {})
	count(policy.findings) == 0 with input as facts
}
