# METADATA
# title: Frontmatter cannot be read
# description: Not even a tolerant reader can parse the frontmatter, so the agent passes the file over.
# custom:
#   severity: error
#   precision: very-high
#   needs: [files.frontmatter.error]
#   action: load-rules
package agy.policies["invalid-frontmatter"]

import data.agy.lib.loading

findings contains loading.for_team(finding) if {
	some file in input.files
	readings := loading.hindered(file, {"frontmatter"})
	fault := file.frontmatter.error
	refusal := loading.refusal(readings)

	finding := object.union(loading.certainty(readings), {
		"path": file.path,
		"line": fault.line,
		"agents": loading.agents(readings),
		"message": $"{refusal} this {readings[0].kind}: its frontmatter does not parse, because {fault.detail}.",
		"hint": object.get(hints, fault.kind, `Put each "key: value" on its own line, and indent what continues a value.`),
	})
}

hints := {
	"unclosed": `End the frontmatter with a line that holds only "---".`,
	"open-value": "Close the quote or bracket.",
	"no-space": `Write "key: value".`,
	"odd-space": "Type a plain space in its place.",
	"wide-colon": `Type a plain ": " in its place.`,
	"too-large": `Move the long text below the closing "---".`,
}
