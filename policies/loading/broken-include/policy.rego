# METADATA
# title: Include cannot be inlined
# description: An included file is missing, circular, too deep or refused, so its text never reaches the model.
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
	agents := sort({report.agent | some report in reports; wording_of(report.include) == wording_of(include)})
	wording := wording_of(include)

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
	wording_of(include)
	not harmless(include, reading.agent)
}

wordings := {
	"missing": ["cannot include", "there is no such file", "Correct the path, which starts at this file's folder."],
	"cycle": ["cannot include", "it leads back to this file", "Remove one of the includes in the circle."],
	"too-deep": ["will not include", "the includes nest too deep", "Include it from a file nearer the top."],
	"pointer": ["may not inline", "a bare @path only points to a file", "Write @[label](path) to inline it."],
}

refusals := {
	"start": [`its path must start with ".", "/" or a letter`, `Write the path from "./" or "/".`],
	"absolute": ["it takes only a relative path", "Move the file below this one's folder, and write the path from there."],
	"no-ending": [`it takes no path that has neither "." nor "/"`, `Write the path from "./".`],
	"file-type": ["it does not import files with that ending", "Drop the @, and say when to read the file."],
	"outside": ["it imports nothing from outside this file's project or folder", "Move the file inside."],
	"too-many": ["it imports at most 64 files into one", "Import fewer, larger files."],
	"bom": ["a byte order mark comes right before the @", "Save this file as UTF-8 without a byte order mark."],
	"unseen": ["it sees no import inside this markup", "Put the import on a line of its own, between blank lines."],
}

wording_of(include) := wordings[include.state] if {
	include.state != "refused"
} else := ["will not include", $`it reads the path as "{include.misread}"`, "Write the bare path, then a space."] if {
	include.refusal == "misread"
} else := array.concat(["will not include"], refusals[include.refusal])

# A pointer loses nothing when its target is always on anyway.
harmless(include, agent) if {
	include.state == "pointer"
	some reading in lib.files[include.target].readings
	reading.agent == agent
	reading.activation == "always"
}

# Once a file has tried to import a path, a later "@path" is only its way of naming it.
named_before(include) if include.line > first_lines[[include.path, include.written]]

first_lines := {name: min(lines) | some name, lines in lines_naming}

lines_naming[[place[0], place[2]]] contains place[1] if some place, _ in faults

# What lies outside the repository, or is kept out of git, differs from one machine to the next.
leniency(include) := {"severity": "note"} if {
	include.state == "pointer"
} else := {"severity": "note"} if {
	include.ignored
} else := {"severity": "note"} if {
	include.refusal == "file-type"
	named_before(include)
} else := {"severity": "note"} if {
	include.outside
	startswith(include.written, "~")
} else := {"severity": "warning"} if {
	include.outside
} else := {"severity": "warning"} if {
	include.refusal in {"no-ending", "file-type", "unseen", "misread"} # the model still sees the path, and may open it
} else := {}
