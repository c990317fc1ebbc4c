package agy.policies["duplicate-conversation_test"]

import data.agy.policies["duplicate-conversation"] as policy

_input(facts) := {"conversations": [object.union(usual, facts)]} if {
	usual := {
		"agent": "antigravity", "agent_name": "Antigravity", "id": "c1", "path": "~/c1.db", "state": "ok",
		"title": "Fix billing", "bytes": 4096, "how_to_remove": "press F4",
	}
}

test_a_copy_names_the_one_to_keep if {
	[finding] := sort(policy.findings) with input as _input({"copy_of": "~/other/c1.db"})
	finding.related[0].path == "{copy_of}"
	finding.frees
}

test_the_copy_to_keep_is_quiet if {
	count(policy.findings) == 0 with input as _input({"copies": ["~/backup/c1.db"]})
}

test_a_fork_names_its_parent if {
	[finding] := sort(policy.findings) with input as _input({"relation": "fork", "parent": "c0"})
	contains(finding.message, "conversation {parent}")
}

test_a_copied_fork_gives_one_finding if {
	facts := {"relation": "fork", "parent": "c0", "copy_of": "~/other/c1.db"}
	count(policy.findings) == 1 with input as _input(facts)
}

test_a_fork_without_its_parent_repeats_nothing if {
	count(policy.findings) == 0 with input as _input({"relation": "fork", "parent": "c0", "parent_gone": true})
}

test_never_suggests_removing_what_must_be_kept if {
	every reason in ["pinned", "holds_worktree", "is_base"] {
		count(policy.findings) == 0 with input as _input({"copy_of": "~/other/c1.db", reason: true})
	}
}
