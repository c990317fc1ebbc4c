package agy.policies["empty-conversation_test"]

import data.agy.policies["empty-conversation"] as policy

_input(facts) := {"conversations": [object.union(usual, facts)]} if {
	usual := {
		"agent": "antigravity", "agent_name": "Antigravity", "id": "c1", "path": "~/c1.db", "state": "ok",
		"title": "Fix billing", "bytes": 4096, "how_to_remove": "press F4",
	}
}

test_fires if {
	[finding] := sort(policy.findings) with input as _input({"state": "empty"})
	finding.conversations == {0}
	finding.frees
}

test_what_was_not_read_is_not_empty if {
	every state in ["ok", "encrypted", "unreadable", "listed", "index-only"] {
		count(policy.findings) == 0 with input as _input({"state": state})
	}
}

test_never_suggests_removing_what_must_be_kept if {
	every reason in ["pinned", "holds_worktree", "is_base"] {
		count(policy.findings) == 0 with input as _input({"state": "empty", reason: true})
	}
}
