package agy.policies["stale-symbol_test"]

import data.agy.policies["stale-symbol"] as policy

severities(changes) := [object.get(finding, "severity", "warning") | some finding in found] if {
	fact := {
		"path": "a.md", "line": 1, "column": 1, "written": "roundTotal", "cues": [],
		"existed": "when-written", "name": "roundTotal", "source": "cart.ts",
	}

	# regal ignore:with-outside-test-context
	found := policy.findings with input as {"missing_symbols": [object.union(fact, changes)]}
}

test_proof_gives_a_warning if severities({}) == ["warning"]

test_weaker_evidence_gives_a_note if {
	severities({"existed": "when-saved"}) == ["note"]
	severities({"cues": ["example"]}) == ["note"]
}

test_the_past_is_left_alone if {
	severities({"logged": true}) == []
	severities({"cues": ["negated"]}) == []
}
