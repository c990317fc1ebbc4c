# METADATA
# title: File could not be audited
# description: A memory or settings file could not be read, so nothing is known of its faults.
# custom:
#   severity: error
#   precision: very-high
#   needs: [files.problem, files.flaws, config_files.faults, files.readings.includes.outside]
#   about: gap
package agy.policies["scan-incomplete"]

import data.agy.lib
import data.agy.lib.loading

findings contains finding if {
	some file in input.files
	file.kind != "resource" # a skill's large data file is only a gap
	not loading.is_lesser_link(file)
	problem := file.problem

	finding := object.union(leniency(problem), {
		"path": file.path,
		"message": $"This {noun(file)} was not audited: {problem.detail}.",
		"hint": object.get(hints, problem.cause, "Make it a readable text file, or exclude it."),
	})
}

findings contains finding if {
	some file in input.files
	file.kind != "manifest" # misplaced-file reports those
	not file.path in unparsed_config
	some flaw in file.flaws

	finding := object.union(lib.span(flaw), {
		"path": file.path,
		"severity": "warning",
		"message": $"This file was not used, and the defaults were assumed: {flaw.detail}.",
		"hint": "Mend the syntax. The agent may be ignoring the file too.",
	})
}

findings contains finding if {
	some file in input.files
	some reading in file.readings
	some include in reading.includes
	include.outside
	include.state == "sized"

	finding := object.union(lib.span(include), {
		"path": include.path,
		"key": include.written,
		"severity": "note",
		"message": $`"{include.written}" was counted by size and not audited: it is outside the repository.`,
		"hint": "Scan that file on its own.",
	})
}

# broken-config says what the agent does with these.
unparsed_config contains file.path if {
	some file in input.config_files
	some fault in file.faults
	fault.cause in {"syntax", "comment", "trailing-comma"}
}

noun(file) := "folder" if {
	file.kind == "folder"
} else := "file"

leniency(problem) := {"severity": "warning"} if {
	problem.cause == "outside"
} else := {}

hints := {
	"binary": "Save it as UTF-8 text, or move it out of the agent's folder.",
	"too-large": "Split it, or move it out of the agent's folder.",
	"link-loop": "Point the link at a real file, or delete it.",
	"broken-link": "Point the link at a real file, or delete it.",
	"outside": "Scan the link's target on its own, or keep a copy in the repository.",
	"sign-in": "Remove the link or include that names it.",
}
