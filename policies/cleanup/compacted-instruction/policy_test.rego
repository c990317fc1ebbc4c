package agy.policies["compacted-instruction_test"]

import data.agy.policies["compacted-instruction"] as policy

_input(facts) := {"compacted_instructions": [object.union(usual, facts)]} if {
	usual := {
		"text": "Always use pnpm.", "conversations": 1,
		"typed": {"path": "~/a.jsonl", "line": 2}, "compaction": {"path": "~/a.jsonl", "line": 90},
	}
}

test_fires_where_it_was_typed if {
	[finding] := sort(policy.findings) with input as _input({})
	startswith(finding.message, `You typed "Always use pnpm", and the conversation was compacted later`)
	[finding.line, finding.related[0].line] == [2, 90]
}

test_says_when_the_compaction_is_a_guess if {
	[finding] := sort(policy.findings) with input as _input({"probable": true})
	contains(finding.message, "probably compacted")
}

test_quiet_when_a_rule_holds_it if {
	count(policy.findings) == 0 with input as _input({"held_by": "AGENTS.md"})
}
