# METADATA
# title: Include cannot be inlined
# description: An included file is missing, includes itself or lies too deep, so its text never reaches the model.
# custom:
#   severity: error
#   precision: very-high
#   needs: [files.readings.includes]
#   action: load-rules
package agy.policies["broken-include"]

import data.agy.lib
import data.agy.lib.loading

findings contains loading.for_team(finding) if {
	some place, reports in faults
	include := min(reports).include
	agents := sort({report.agent | some report in reports})
	wording := wordings[include.state]

	finding := object.union_n([
		lib.span(include),
		leniency(include),
		{
			"path": place[0],
			"key": include.written,
			"agents": agents,
			"message": $`{lib.agent_names(agents)} {wording[0]} "{include.written}": {wording[1]}.`,
			"hint": wording[2],
		},
	])
}

# Several files and agents can meet the same directive, and it is one fault.
faults[[include.path, include.line, include.written]] contains {"agent": reading.agent, "include": include} if {
	some file in input.files
	some reading in file.readings
	reading.activation != "never"
	some include in reading.includes
	wordings[include.state]
	not harmless(include, reading.agent)
}

wordings := {
	"missing": ["cannot include", "there is no such file", "Correct the path, which starts at this file's folder."],
	"cycle": ["cannot include", "it leads back to this file", "Remove one of the includes in the circle."],
	"too-deep": ["will not include", "the includes nest too deep", "Include it from a file nearer the top."],
	"refused": ["will not include", `its path must start with ".", "/" or a letter`, `Write the path from "./" or "/".`],
	"pointer": ["may not inline", "a bare @path only points to a file", "Write @[label](path) to inline it."],
}

# A pointer loses nothing when its target is always on anyway.
harmless(include, agent) if {
	include.state == "pointer"
	some reading in lib.files[include.target].readings
	reading.agent == agent
	reading.activation == "always"
}

# What lies outside the repository differs from one machine to the next.
leniency(include) := {"severity": "note"} if {
	include.state == "pointer"
} else := {"severity": "note"} if {
	include.outside
	startswith(include.written, "~")
} else := {"severity": "warning"} if {
	include.outside
} else := {}
