package agy.policies["untitled-conversation_test"]

import data.agy.policies["untitled-conversation"] as policy

_input(facts) := {"conversations": [object.union(usual, facts)]} if {
	usual := {"agent": "claude", "id": "c1", "path": "~/c1.jsonl", "state": "ok", "label": "Why is it slow"}
}

test_tells_how_to_rename if {
	[finding] := sort(policy.findings) with input as _input({"how_to_rename": "press F2"})
	finding.hint == "To name it, {how_to_rename}."
	not finding.frees
}

test_tells_how_to_open_where_the_agent_cannot_rename if {
	[finding] := sort(policy.findings) with input as _input({"how_to_open": "press F3"})
	contains(finding.hint, "{how_to_open}")
}

test_gives_the_id_where_the_agent_can_do_neither if {
	[finding] := sort(policy.findings) with input as _input({})
	contains(finding.hint, "{id}")
}

test_quiet_with_a_title if {
	count(policy.findings) == 0 with input as _input({"title": "Slow query"})
}

test_quiet_for_a_subagent if {
	count(policy.findings) == 0 with input as _input({"relation": "subagent"})
}

test_quiet_when_the_title_may_be_unread if {
	count(policy.findings) == 0 with input as _input({"state": "encrypted"})
}
