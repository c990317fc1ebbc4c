# METADATA
# title: File says nothing
# description: A rule, skill or workflow has no body, or is a template that was never filled in.
# custom:
#   severity: note
#   precision: high
#   per_file: true
package agy.policies["empty-file"]

findings contains finding if {
	some file in input.files
	file.kind in {"instructions", "rule", "skill", "workflow"}
	file.bytes < longest_template
	not made_by_the_agent(file)
	lines := split(object.get(file, "text", ""), "\n")
	body := concat("\n", array.slice(lines, file.body_line - 1, count(lines)))

	finding := {"path": file.path, "message": message(body), "hint": "Fill it in, or delete it."}
}

longest_template := 2000

made_by_the_agent(file) if {
	file.scope == "global"
	file.kind == "instructions"
	file.bytes == 0
}

message(body) := "This file tells the agent nothing: it has no text." if {
	regex.match(`\A\s*\z`, without_scaffolding(body))
} else := "This file tells the agent nothing: it is a template that was never filled in." if {
	regex.match(`\A\s*\z`, regex.replace(without_scaffolding(body), placeholder, ""))
}

# A longer heading may be the instruction itself.
without_scaffolding(body) := regex.replace(body, `(?s:<!--.*?-->)|(?m)^#{1,6}( +[\x21-\x7E]+){0,3} *$`, "")

placeholder := concat("", [
	`(?im)^[-*> \d.]*(`,
	`(todo|tbd|fixme)\b.*|\[[^\]]*\]|<[^>]*>|\{\{.*\}\}|\.\.\.|`,
	`(add|write|insert|describe|put) .* (here|below)\.?`,
	`) *$`,
])
