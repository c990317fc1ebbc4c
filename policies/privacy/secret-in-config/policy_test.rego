package agy.policies["secret-in-config_test"]

import data.agy.policies["secret-in-config"] as policy

saved := {
	"story": "a", "fingerprint": "a", "name": "token", "generic": false, "dismissed": false,
	"holder": "config", "path": "a.json", "scope": "workspace", "line": 3, "column": 5,
}

test_only_a_servers_own_key_outside_git_is_a_warning[name] if {
	some name, [part, tracked, severity] in {
		"own": ["server-credential", false, "warning"],
		"committed": ["server-credential", true, "error"],
		"approval": ["permission", false, "error"],
	}
	value := {"line": 3, "column": 5, "key": "a.b", "part": part}
	file := {"agent": "claude", "path": "a.json", "tracked": tracked, "secrets": [value]}

	some finding in policy.findings with input as {"secrets": [saved], "config_files": [file]}
	object.get(finding, "severity", "error") == severity
}

test_a_file_that_did_not_parse_is_an_error if {
	some finding in policy.findings with input as {"secrets": [saved]}
	not finding.severity
}
