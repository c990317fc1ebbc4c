package agy.policies["secret-in-history_test"]

import data.agy.policies["secret-in-history"] as policy

typed := {
	"story": "a", "fingerprint": "a", "name": "AWS key", "prefix": "AKIA", "length": 20,
	"generic": false, "dismissed": false,
	"holder": "conversation", "path": "~/one.db", "scope": "history", "step": 0, "date": "2026-06-01",
	"chat": {"agent": "codex", "id": "1", "author": "typed", "title": "Deploy", "here": false},
}

test_one_finding_tells_of_every_copy if {
	fork := object.union(typed, {"fingerprint": "b", "path": "~/two.db", "more": 2, "chat": {"author": "model"}})
	found := policy.findings with input as {"secrets": [typed, fork]}

	count(found) == 1
	some finding in found
	finding.message == concat(" ", [
		`An AWS key (AKIA…, 20 characters) was typed in "Deploy" at step 0 on 2026-06-01.`,
		"It is in 1 more history file.",
	])
	finding.related == [{
		"path": "~/two.db", "step": 0,
		"message": `2026-06-01: written by the model in "Deploy" (and 2 more places in this file)`,
	}]
}

test_unlisted_files_are_counted if {
	last := object.union(typed, {"fingerprint": "b", "path": "~/two.db", "unlisted_files": 60})
	some finding in policy.findings with input as {"secrets": [typed, last]}

	endswith(finding.message, "It is in 61 more history files.")
	endswith(finding.related[0].message, "(and in 60 more history files, not listed)")
}

test_unknown_facts_are_left_out if {
	bare := object.union(object.remove(typed, {"prefix", "length", "step", "date", "chat"}), {"chat": {"here": false}})
	some finding in policy.findings with input as {"secrets": [bare]}
	finding.message == "An AWS key was saved in an agent's history."
}

test_guesses_and_other_projects_come_last if {
	here := object.union(typed, {"story": "b", "chat": {"here": true}})
	guess := object.union(here, {"story": "c", "generic": true})
	found := policy.findings with input as {"secrets": [typed, here, guess]}

	{[finding.story, finding.rank] | some finding in found} == {["b", 0], ["a", 1], ["c", 2]}
	{finding.story | some finding in found; finding.severity == "warning"} == {"c"}
}

read := object.union(typed, {"chat": {
	"author": "tool-output", "tool": "read",
	"source": "a_test.go", "source_kind": "test",
}})

severities(places) := {object.get(finding, "severity", "error") | some finding in found} if {
	# regal ignore:with-outside-test-context
	found := policy.findings with input as {"secrets": places}
}

test_a_value_that_was_only_read_is_a_note if {
	severities([read]) == {"note"}
	severities([read, object.union(typed, {"chat": {"author": "model"}})]) == {"note"}
}

test_the_same_value_typed_or_read_elsewhere_is_loud if {
	severities([read, typed]) == {"error"}
	severities([read, object.union(typed, {"chat": {"author": "tool-output", "tool": "read"}})]) == {"error"}
}

test_what_opens_nothing_is_a_note if {
	severities([object.union(typed, {"expired": true})]) == {"note"}
	severities([object.union(typed, {"public": true})]) == {"note"}
}

test_a_dismissed_key_is_not_told_to_be_dismissed if {
	some finding in policy.findings with input as {"secrets": [object.union(typed, {"dismissed": true})]}
	not contains(finding.hint, "agy-audit dismiss")
}
