package agy.policies["empty-file_test"]

import data.agy.lib.loading_test as make
import data.agy.policies["empty-file"] as policy

test_only_a_title if {
	facts := make.one_file({"text": "---\n---\n# Tests\n<!-- later -->\n", "body_line": 3}, {})
	[finding] := sort(policy.findings) with input as facts
	contains(finding.message, "no text")
}

test_a_template if {
	facts := make.one_file({"text": "# Tests\n\n- [describe the steps]\nTODO: more\n"}, {})
	[finding] := sort(policy.findings) with input as facts
	contains(finding.message, "template")
}

test_an_instruction_in_a_heading if {
	facts := make.one_file({"text": "# Always answer in plain English\n"}, {})
	count(policy.findings) == 0 with input as facts
}

test_a_short_heading_in_another_script if {
	facts := make.one_file({"text": "# 请用中文回答\n"}, {})
	count(policy.findings) == 0 with input as facts
}

test_the_agents_own_empty_file if {
	facts := make.one_file({"scope": "global", "kind": "instructions", "bytes": 0, "text": ""}, {})
	count(policy.findings) == 0 with input as facts
}

test_a_loaded_rule_is_quiet if {
	facts := make.one_file({}, {})
	count(policy.findings) == 0 with input as facts
}
