package agy.policies["conflicting-rules_test"]

import data.agy.policies["conflicting-rules"] as policy

test_quotes_both_lines if {
	other := {"path": "a.md", "line": 2, "excerpt": "Use tabs"}
	conflict := {"path": "b.md", "line": 5, "excerpt": "Never use tabs", "other": other, "agents": ["x"]}
	[finding] := sort(policy.findings) with input as {"conflicts": [conflict]}
	[finding.path, finding.line, finding.related[0].path] == ["b.md", 5, "a.md"]
	endswith(finding.message, `This line says "Never use tabs", and a.md:2 says "Use tabs".`)
}

test_quiet_without_conflicts if {
	count(policy.findings) == 0 with input as {}
}
