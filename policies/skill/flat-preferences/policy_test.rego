package agy.policies["flat-preferences_test"]

import data.agy.policies["flat-preferences"] as policy

saving(keys, shared) := {
	"files": [{"path": "SKILL.md", "readings": [{"name": "make-form"}]}],
	"preferences": [{"path": "user_prefs.json", "shared": shared, "keys": keys}],
}

value(name, line) := {"name": name, "line": line, "object": false}

test_one_finding_names_the_values if {
	keys := [{"name": "forms", "line": 2, "object": true}, value("LABELS", 5), value("SIZE", 6)]
	found := policy.findings with input as saving(keys, true)
	{[f.line, f.measure] | some f in found} == {[5, 2]}
	every f in found {
		contains(f.message, `"LABELS" and "SIZE"`)
	}
}

test_a_skills_name_and_bookkeeping_pass if {
	count(policy.findings) == 0 with input as saving([value("MAKE_FORM", 2), value("$schema", 3)], true)
}

test_a_skills_own_file_cannot_collide if {
	count(policy.findings) == 0 with input as saving([value("LABELS", 2)], false)
}
