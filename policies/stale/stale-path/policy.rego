# METADATA
# title: Path is gone
# description: A file or folder was there when the line that names it was written, and is gone now.
# custom:
#   severity: error
#   precision: very-high
#   needs: [missing_paths, doubted.missing_paths]
#   evidence: [git-history]
package agy.policies["stale-path"]

import data.agy.lib
import data.agy.lib.staleness

findings contains finding if {
	some fact in input.missing_paths
	staleness.proven(fact)
	not staleness.excused(fact)
	not expected_absent(fact)

	finding := object.union_n([staleness.with_entries(fact), lowered(fact), fix(fact), {
		"key": fact.name,
		"message": $`The agent will look for "{fact.name}", which is gone. {staleness.evidence(fact, staleness.fate(fact))}`,
		"hint": hint(fact),
	}])
}

# What the agent or a tool writes comes and goes.
expected_absent(fact) if {
	"created" in fact.cues
	fact.is_file
}

expected_absent(fact) if {
	"destination" in fact.cues
	regex.match(`\.(csv|html|jsonl?|md|txt|ya?ml)$`, fact.name)
}

expected_absent(fact) if {
	regex.match(`(^|/)(build|dist|logs?|out|outputs?|reports?|temp|tmp)/?$`, fact.name)
	some cue in fact.cues
	cue in {"created", "destination"}
}

# A bare name given as an example shows a way of naming.
expected_absent(fact) if {
	"example" in fact.cues
	fact.form != "link"
	not contains(trim(fact.name, "./"), "/")
}

# An example stays useful when its file is gone, and a file's date proves less than a commit.
lowered(fact) := {} if {
	lib.always_on(lib.files[fact.path])
	fact.existed == "when-written"
	not "example" in fact.cues
} else := {"severity": "warning"}

fix(fact) := {"fix": {
	"description": $`replace "{fact.written}" with "{fact.rename.replacement}"`,
	"line": fact.line,
	"column": fact.column,
	"old": fact.written,
	"new": fact.rename.replacement,
}} if {
	fact.rename.replacement
} else := {}

hint(fact) := $`Write "{fact.rename.replacement}" instead; "agy-audit fix" does that.` if {
	fact.rename.replacement
} else := $`Name "{fact.rename.to}" instead, if it serves the same purpose.` if {
	fact.rename
} else := $`Check whether it is now "{fact.namesake}", or delete the line.` if {
	fact.namesake
} else := "Name the path that took its place, or delete the line."
