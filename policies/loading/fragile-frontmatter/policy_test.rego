package agy.policies["fragile-frontmatter_test"]

import data.agy.lib.loading_test as make
import data.agy.policies["fragile-frontmatter"] as policy

test_a_bare_star_is_quoted if {
	quirk := {"kind": "bare-star", "line": 2, "key": "globs"}
	file := object.union(make.header("globs", "*.ts"), {"frontmatter": {"quirks": [quirk]}})
	facts := make.one_file(file, {"expects": {"yaml": true}})
	[finding] := sort(policy.findings) with input as facts
	finding.fix.new == `"*.ts"`
}

test_quotes_in_the_value_survive if {
	quirk := {"kind": "bare-star", "line": 2, "key": "globs"}
	file := object.union(make.header("globs", `*"it's"`), {"frontmatter": {"quirks": [quirk]}})
	facts := make.one_file(file, {"expects": {"yaml": true}})
	[finding] := sort(policy.findings) with input as facts
	finding.fix.new == `'*"it''s"'`
}

test_a_reader_of_lines_is_unharmed if {
	quirk := {"kind": "bare-star", "line": 2, "key": "globs"}
	file := object.union(make.header("globs", "*.ts"), {"frontmatter": {"quirks": [quirk]}})
	facts := make.one_file(file, {"expects": {"yaml": false}})
	count(policy.findings) == 0 with input as facts
}

test_a_list_is_fine_where_documented if {
	facts := make.one_file(make.header("globs", ["a"]), {"globs": [{}], "expects": {"list": true}})
	count(policy.findings) == 0 with input as facts
}

test_a_list_is_noted_elsewhere if {
	facts := make.one_file(make.header("globs", ["a"]), {"globs": [{}], "expects": {"list": false}})
	[finding] := sort(policy.findings) with input as facts
	finding.key == "glob-list globs"
}
