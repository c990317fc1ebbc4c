# METADATA
# title: Frontmatter may not be read as meant
# description: The frontmatter has a form that a tolerant reader accepts and the agent does not, or may not.
# custom:
#   severity: error
#   precision: medium
#   needs: [files.frontmatter.quirks, files.frontmatter.fields.globs, files.frontmatter.fields.glob]
package agy.policies["fragile-frontmatter"]

import data.agy.lib
import data.agy.lib.loading

findings contains finding if {
	some file in input.files
	some quirk in quirks(file)
	verdict := verdict_on(file, quirk)
	wording := wordings[quirk.kind]
	key := object.get(quirk, "key", "")

	finding := object.union_n([fix(file, quirk), verdict.severity, {
		"path": file.path,
		"line": quirk.line,
		"key": $"{quirk.kind} {key}",
		"agents": verdict.agents,
		"message": $`{verdict.text}: {replace(wording[0], "KEY", key)}.`,
		"hint": wording[1],
	}])
}

verdict_on(file, quirk) := {
	"agents": loading.agents(readings),
	"severity": loading.loss(file, readings),
	"text": $"{loading.refusal(readings)} this {readings[0].kind}",
} if {
	readings := [reading |
		some reading in loading.hindered(file, {"quirk"})
		reading.obstacle.quirk == quirk.kind
		object.get(reading.obstacle, "key", "") == object.get(quirk, "key", "")
	]
	readings != []
} else := {
	"agents": agents,
	"severity": {"severity": "note"},
	"text": $"{lib.agent_names(agents)} may misread this file",
} if {
	agents := loading.agents([reading | some reading in file.readings; troubled(reading, quirk)])
	agents != []
}

wordings := {
	"bom": ["a byte order mark comes before its frontmatter", "Save it as UTF-8 without a byte order mark."],
	"utf-16": ["it is saved as UTF-16", "Save it as UTF-8."],
	"leading-blank": ["a blank line comes before its frontmatter", `Make "---" the first line.`],
	"two-blocks": ["it has a second frontmatter block, which counts as text", "Merge the two blocks."],
	"repeated-key": ["its frontmatter sets KEY twice", "Keep one."],
	"bare-star": ["the value of KEY starts with *, which YAML takes for an alias", "Put the value in quotes."],
	"unquoted-colon": [`the value of KEY holds ": ", which is not valid YAML`, "Put the value in quotes."],
	"not-yaml": ["the value of KEY is not valid YAML", "Write it as one quoted string."],
	"glob-list": ["KEY is a list, and only a string is documented", "Write the patterns as one string, with commas."],
}

quirks(file) := array.concat(object.get(file, ["frontmatter", "quirks"], []), [quirk |
	some name in ["globs", "glob"]
	is_array(file.frontmatter.fields[name])
	quirk := {"kind": "glob-list", "key": name, "line": loading.key(file, name).line}
])

troubled(reading, quirk) if {
	reading.activation != "never"
	not is_harmless(reading, quirk.kind)
	affects(reading, quirk.kind)
}

is_harmless(reading, kind) if {
	reading.expects.tried
	kind != "two-blocks"
}

affects(_, "utf-16")

affects(reading, kind) if {
	kind in {"bom", "leading-blank", "two-blocks"}
	reading.expects.frontmatter
	not reading.obstacle
}

affects(reading, kind) if {
	kind in {"repeated-key", "bare-star", "unquoted-colon", "not-yaml"}
	reading.expects.yaml
}

affects(reading, "glob-list") if {
	reading.globs
	not reading.expects.list
}

# Only a value that is all on its key's line can be quoted there.
fix(file, quirk) := {"fix": {
	"description": $"quote the value of {key.name}",
	"line": key.line,
	"column": key.column,
	"old": value,
	"new": quoted(value),
}} if {
	quirk.kind in {"bare-star", "unquoted-colon"}
	key := loading.key(file, quirk.key)
	value := file.frontmatter.fields[key.name]
	value == key.raw
} else := {}

quoted(value) := $`"{value}"` if {
	not regex.match(`["\\]`, value)
} else := $`'{replace(value, "'", "''")}'`
