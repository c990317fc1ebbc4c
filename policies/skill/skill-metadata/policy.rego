# METADATA
# title: Skill breaks the Agent Skills specification
# description: A skill's name, description or compatibility is not what the specification allows.
# custom:
#   severity: note
#   precision: very-high
#   per_file: true
#   needs: [files.kind=skill]
#   params: {max_name: 64, max_description: 1024, max_compatibility: 500}
package agy.policies["skill-metadata"]

import data.agy.lib

params := data.agy.params["skill-metadata"]

# Without valid frontmatter, invalid-frontmatter or missing-description has spoken.
skills := [file |
	some file in input.files
	file.kind == "skill"
	file.frontmatter.state == "valid"
]

# The folders that give a skill its name. A link may give it a second one.
folders(file) := [match[1] |
	some path in array.concat(object.get(file, "aliases", []), [file.path])
	some match in regex.find_all_string_submatch_n(`([^/]+)/SKILL\.md$`, path, 1)
]

findings contains object.union(finding, place(file, "name")) if {
	some file in skills
	fault := name_fault(file)
	folder := folders(file)[0]

	finding := {
		"path": file.path,
		"message": $"{consequence(file)}: {fault}.",
		"hint": name_hint(folder),
		"key": "name",
	}
}

findings contains object.union(finding, place(file, field)) if {
	some field, most in {"description": params.max_description, "compatibility": params.max_compatibility}
	some file in skills
	value := file.frontmatter.fields[field]
	is_string(value)
	length := count(trim_space(value))
	length > most
	count(folders(file)) > 0

	finding := {
		"path": file.path,
		"message": $"An agent may cut or reject this skill's {field}: it has {lib.number(length)} characters.",
		"hint": $"Shorten it to {lib.number(most)}, and move the detail into the body.",
		"key": field,
		"measure": length,
	}
}

name_fault(file) := "it has no name" if {
	not file.frontmatter.fields.name
} else := "its name is not plain text" if {
	not is_string(file.frontmatter.fields.name)
} else := $"its name is longer than {params.max_name} characters" if {
	count(file.frontmatter.fields.name) > params.max_name
} else := $"its name \"{name}\" is not lower-case words joined by single hyphens" if {
	name := file.frontmatter.fields.name
	not well_formed(name)
} else := $"its name \"{name}\" is not that of its folder" if {
	name := file.frontmatter.fields.name

	# The file's own folder is the usual case, and cheaper to check.
	not endswith(file.path, $"/{name}/SKILL.md")
	not name in folders(file)
}

well_formed(name) if regex.match(`^[\p{Ll}\p{Lo}\p{Lm}\p{M}\p{N}]+(-[\p{Ll}\p{Lo}\p{Lm}\p{M}\p{N}]+)*$`, name)

name_hint(folder) := $"Write \"name: {folder}\", or give the folder and the skill one new name." if {
	well_formed(folder)
	count(folder) <= params.max_name
} else := "Give the folder and the skill one short name, such as \"review-code\"."

consequence(file) := $"{lib.agent_names(refusing)} will not load this skill" if {
	# With a description, the name is the only metadata that can be lacking.
	file.frontmatter.fields.description
	refusing := {reading.agent | some reading in file.readings; reading.obstacle.cause == "no-metadata"}
	count(refusing) > 0
} else := "An agent that follows the Agent Skills specification may reject this skill"

place(file, field) := places[0] if {
	places := [lib.span(key) | some key in file.frontmatter.keys; key.name == field]
	count(places) > 0
} else := {"line": 1}
