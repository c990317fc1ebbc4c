package agy.policies["too-many-options_test"]

import data.agy.policies["too-many-options"] as policy

asking(total) := {"questions": [{
	"path": "SKILL.md",
	"line": 8,
	"options": [{"label": $"Zone {n}", "line": 8} | some n in numbers.range(1, total)],
}]}

test_eight_are_too_many if {
	found := policy.findings with input as asking(8)
	{[f.line, f.measure] | some f in found} == {[8, 8]}
}

test_seven_are_fine if {
	count(policy.findings) == 0 with input as asking(7)
}

test_the_limit_is_a_parameter if {
	count(policy.findings) == 1 with input as asking(4) with data.agy.params as {"too-many-options": {"max_options": 3}}
}

test_no_questions if {
	count(policy.findings) == 0 with input as {}
}
