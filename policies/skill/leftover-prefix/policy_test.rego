package agy.policies["leftover-prefix_test"]

import data.agy.policies["leftover-prefix"] as policy

saving(text) := {"preferences": [{
	"path": "user_prefs.json",
	"prefixes": [{"key": "forms.labels", "line": 3, "column": 16, "text": text}],
}]}

removed(found) := {[f.fix.line, f.fix.column, f.fix.old, f.fix.new] | some f in found}

test_either_prefix if {
	every text in ["(Current Setting) ", "(Current Selection) "] {
		removed(policy.findings) == {[3, 16, text, ""]} with input as saving(text)
	}
}

test_one_fix_takes_a_pile_and_leaves_the_value if {
	pile := "(Current Setting) (Current Selection) "
	removed(policy.findings) == {[3, 16, pile, ""]} with input as saving($"{pile}(EU) ")
}

test_other_brackets_are_part_of_the_value if {
	count(policy.findings) == 0 with input as saving("(EU) ")
}
