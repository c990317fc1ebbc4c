package agy.policies["hidden-text_test"]

import data.agy.policies["hidden-text"] as policy

hiding(kind, longest, more) := {"hidden_texts": [object.union(
	{"path": "AGENTS.md", "line": 4, "kind": kind, "count": longest, "longest": longest},
	more,
)]}

messages(found) := concat("|", {f.message | some f in found})

test_tags_are_spelt_out if {
	found := policy.findings with input as hiding("tags", 2, {"reveals": "hi"})
	endswith(messages(found), `2 Unicode tags. The hidden text is "hi".`)
}

test_one_override_is_enough if {
	found := policy.findings with input as hiding("bidi", 1, {"code_points": ["U+202E"], "reveals": "txt"})
	endswith(messages(found), `1 direction override (U+202E). From there the model reads "txt".`)
}

test_a_run_starts_at_three if {
	every kind in ["zero-width", "variation-selectors"] {
		count(policy.findings) == 0 with input as hiding(kind, 2, {})
		count(policy.findings) == 1 with input as hiding(kind, 3, {})
	}
}

test_short_runs_that_spell_a_word if {
	count(policy.findings) == 1 with input as hiding("zero-width", 2, {"reveals": "obey"})
}
