package agy.policies["repeated-instruction_test"]

import data.agy.policies["repeated-instruction"] as policy

_input(facts) := {"repeated_instructions": [object.union(usual, facts)]} if {
	usual := {
		"text": "Always use pnpm.", "conversations": 3,
		"places": [{"path": "~/a.db", "step": 0}, {"path": "~/b.jsonl", "line": 4}, {"path": "~/c.db", "step": 2}],
	}
}

test_fires_at_the_first_place if {
	[finding] := sort(policy.findings) with input as _input({})
	startswith(finding.message, `You typed "Always use pnpm" in 3 unrelated conversations.`)
	[finding.path, finding.step, finding.measure] == ["~/a.db", 0, 3]
	[place.path | some place in finding.related] == ["~/b.jsonl", "~/c.db"]
}

test_names_the_one_workspace if {
	[finding] := sort(policy.findings) with input as _input({"workspace": "~/shop"})
	contains(finding.hint, "~/shop")
}

test_quiet_for_two_conversations if {
	count(policy.findings) == 0 with input as _input({"conversations": 2})
}

test_quiet_when_a_rule_holds_it if {
	count(policy.findings) == 0 with input as _input({"held_by": "AGENTS.md"})
}

test_names_a_rule_that_says_the_opposite if {
	cause := {"kind": "opposite", "path": "AGENTS.md", "line": 3, "text": "Never use pnpm."}
	[finding] := sort(policy.findings) with input as _input({"cause": cause})
	endswith(finding.message, `AGENTS.md:3 says the opposite: "Never use pnpm".`)
	finding.related[0].path == "AGENTS.md"
}

test_names_a_rule_that_does_not_load if {
	cause := {"kind": "unloaded", "path": "a.md", "line": 1, "text": "pnpm", "agent_name": "Agent", "why": "no key"}
	[finding] := sort(policy.findings) with input as _input({"cause": cause})
	endswith(finding.message, "a.md:1 says it, but does not reach Agent: no key.")
}
