package agy.policies["orphaned-conversation_test"]

import data.agy.policies["orphaned-conversation"] as policy

_input(facts) := {"conversations": [object.union(usual, facts)]} if {
	usual := {
		"agent": "antigravity", "agent_name": "Antigravity", "id": "c1", "path": "~/c1.db", "state": "ok",
		"title": "Fix billing", "bytes": 4096, "how_to_remove": "press F4",
	}
}

test_workspace_gone if {
	[finding] := sort(policy.findings) with input as _input({"workspace": "~/shop", "workspace_exists": false})
	contains(finding.message, "held in {workspace}")
}

test_side_files_only if {
	[finding] := sort(policy.findings) with input as _input({"state": "side-files-only"})
	contains(finding.message, "only side files")
}

test_index_only if {
	[finding] := sort(policy.findings) with input as _input({"state": "index-only"})
	contains(finding.message, "only an index entry")
}

test_parent_gone if {
	facts := {"relation": "subagent", "parent": "c0", "parent_gone": true}
	[finding] := sort(policy.findings) with input as _input(facts)
	contains(finding.message, "Conversation {parent} started it")
}

test_two_losses_give_one_finding if {
	facts := {"state": "index-only", "workspace": "~/shop", "workspace_exists": false}
	[finding] := sort(policy.findings) with input as _input(facts)
	contains(finding.message, "only an index entry")
}

test_quiet_when_the_workspace_cannot_be_checked if {
	count(policy.findings) == 0 with input as _input({"workspace": "vscode-remote://box/app"})
}

test_a_fork_is_whole_without_its_parent if {
	count(policy.findings) == 0 with input as _input({"relation": "fork", "parent": "c0", "parent_gone": true})
}

test_side_files_of_a_record_in_another_store_stay if {
	count(policy.findings) == 0 with input as _input({"state": "side-files-only", "copies": ["~/other/c1.db"]})
}

test_never_suggests_removing_what_must_be_kept if {
	every reason in ["pinned", "holds_worktree", "is_base"] {
		count(policy.findings) == 0 with input as _input({"state": "side-files-only", reason: true})
	}
}
