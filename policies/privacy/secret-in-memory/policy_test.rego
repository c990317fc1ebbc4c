package agy.policies["secret-in-memory_test"]

import data.agy.policies["secret-in-memory"] as policy

saved := {
	"story": "a", "fingerprint": "a", "name": "token", "generic": false, "dismissed": false,
	"holder": "memory", "path": "a.md", "scope": "workspace", "line": 3,
}

test_one_finding_for_each_file if {
	again := object.union(saved, {"fingerprint": "b", "line": 9})
	other := object.union(saved, {"fingerprint": "c", "path": "b.md"})
	found := policy.findings with input as {"secrets": [saved, again, other]}

	{finding.fingerprint | some finding in found} == {"a", "c"}
}

test_a_key_in_many_files_has_short_findings if {
	places := [object.union(saved, {"fingerprint": $"f{i}", "path": $"{i}.md"}) | some i in numbers.range(1, 251)]
	found := policy.findings with input as {"secrets": places}

	count(found) == 251
	some finding in found
	finding.path == "100.md"
	count(finding.related) == 20
	endswith(finding.related[19].message, "(the last of 232 further places)")
}

test_a_guess_is_an_error_only_in_written_memory[name] if {
	some name, [change, kind, severity] in {
		"guess in a rule": [{"generic": true}, "rule", "error"],
		"guess beside a skill": [{"generic": true}, "resource", "warning"],
		"bare copy of a guess": [{"generic": true, "bare": true}, "rule", "warning"],
		"key beside a skill": [{}, "resource", "error"],
	}
	facts := {"secrets": [object.union(saved, change)], "files": [{"path": "a.md", "kind": kind}]}

	some finding in policy.findings with input as facts
	object.get(finding, "severity", "error") == severity
}
