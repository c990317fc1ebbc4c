package agy.policies["duplicate-text_test"]

import data.agy.policies["duplicate-text"] as policy

_copy(facts) := object.union(
	{"path": "b.md", "line": 4, "excerpt": "Sign", "passages": 1, "bytes": 120, "prose_bytes": 100, "whole": false},
	facts,
)

_input(copies) := {
	"agents": [{"id": "x", "name": "X"}],
	"repeats": [{"path": "a.md", "line": 2, "excerpt": "Sign commits", "agents": ["x"], "copies": copies}],
}

test_fires_from_the_limit_on if {
	[finding] := sort(policy.findings) with input as _input([_copy({})])
	[finding.path, finding.line, finding.measure] == ["b.md", 4, 120]
	endswith(finding.message, `wastes 120 bytes a turn. "Sign" is also in a.md.`)
}

test_a_warning_needs_a_thousand_bytes if {
	every changes, want in {
		{"prose_bytes": 999}: "note",
		{"prose_bytes": 1000}: "warning",
		{"whole": true, "bytes": 999}: "note",
		{"whole": true, "bytes": 1000}: "warning",
	} {
		[object.get(f, "severity", "warning") | some f in policy.findings] == [want] with input as _input([_copy(changes)])
	}
}

test_quiet_below_the_limit if {
	count(policy.findings) == 0 with input as _input([_copy({"prose_bytes": 99})])
}

test_a_whole_file_needs_no_size if {
	[finding] := sort(policy.findings) with input as _input([_copy({"prose_bytes": 60, "whole": true})])
	contains(finding.hint, "link")
}

test_many_copies_are_one_finding if {
	copies := [_copy({"path": "tiny.md", "prose_bytes": 60}), _copy({}), _copy({"path": "c.md"})]
	[finding] := sort(policy.findings) with input as _input(copies)
	[finding.path, finding.measure] == ["b.md", 240]
	[place.path | some place in finding.related] == ["a.md", "c.md"]
	contains(finding.message, "3 times")
}

test_a_file_can_repeat_itself if {
	[finding] := sort(policy.findings) with input as _input([_copy({"path": "a.md", "passages": 3})])
	endswith(finding.message, "and 2 other passages are also on line 2.")
}
