package agy.policies["redundant-other-option_test"]

import data.agy.policies["redundant-other-option"] as policy

offering(label) := {"questions": [{
	"path": "SKILL.md",
	"line": 8,
	"options": [{"label": "Left", "line": 9}, {"label": label, "line": 10}],
}]}

test_write_ins if {
	every label in ["Other", "OTHER (specify)", "Other, please specify", "Custom value", "Custom (type it)"] {
		found := policy.findings with input as offering(label)
		{f.line | some f in found} == {10}
	}
}

test_real_choices if {
	every label in ["Other team decides", "Custom", "Custom domain", "Custom (advanced)", "Other, older hosts"] {
		count(policy.findings) == 0 with input as offering(label)
	}
}

test_labels_are_a_parameter if {
	params := {"redundant-other-option": {"labels": ["Otro"]}}
	count(policy.findings) == 1 with input as offering("otro") with data.agy.params as params
}
