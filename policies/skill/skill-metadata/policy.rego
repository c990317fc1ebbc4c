# METADATA
# title: Skill breaks the Agent Skills specification
# description: A skill's header is not what the specification allows, or what an agent will load.
# custom:
#   severity: error
#   precision: very-high
#   per_file: true
#   needs: [files.kind=skill]
#   params: {max_name: 64, max_description: 1024, max_compatibility: 500}
package agy.policies["skill-metadata"]

import data.agy.lib
import data.agy.lib.loading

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

# Each key for which an agent gives up on the skill, with the readings that do.
refused(file) := {key: readings |
	some reading in file.readings
	key := refused_key(reading)
	readings := [other | some other in file.readings; refused_key(other) == key]
}

refused_key(reading) := reading.obstacle.key if reading.obstacle.cause == "metadata"

findings contains object.union_n([finding, place(file, key), loading.loss(file, readings), size(file, key)]) if {
	some file in skills
	some key, all_readings in refused(file)
	readings := [reading | some reading in all_readings; reading.activation == surest(all_readings)]

	finding := {
		"path": file.path,
		"agents": loading.agents(readings),
		"message": $"{loading.refusal(readings)} this skill: {readings[0].obstacle.detail}.",
		"hint": hint(file, key),
		"key": key,
	}
}

findings contains object.union(finding, place(file, "name")) if {
	some file in skills
	fault := name_fault(file)
	folder := folders(file)[0]
	not refused(file).name

	finding := {
		"path": file.path,
		"severity": "note",
		"message": $"An agent that follows the Agent Skills specification may reject this skill: {fault}.",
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
	not refused(file)[field]

	finding := {
		"path": file.path,
		"severity": "note",
		"message": $"An agent may cut or reject this skill's {field}: it has {lib.number(length)} characters.",
		"hint": shorten(most),
		"key": field,
		"measure": length,
	}
}

surest(readings) := max({reading.activation | some reading in readings}) # "never" sorts after "manual"

size(file, key) := {"measure": count(file.frontmatter.fields[key])} if {
	key == "description"
	is_string(file.frontmatter.fields[key])
} else := {}

hint(file, key) := name_hint(array.concat(folders(file), ["?"])[0]) if {
	key == "name"
} else := shorten(1024) if {
	size(file, key).measure > 1024
} else := $"Write \"{key}: true\" or \"{key}: false\", without quotes." if {
	key in {"user-invocable", "disable-model-invocation"}
} else := "Indent \"key: value\" lines below it, or delete it." if {
	key == "metadata"
} else := "Write the value on one line, in quotes."

shorten(most) := $"Shorten it to {lib.number(most)}, and move the detail into the body."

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

place(file, field) := places[0] if {
	places := [lib.span(key) | some key in file.frontmatter.keys; key.name == field]
	count(places) > 0
} else := {"line": 1}
