# METADATA
# title: No session finds this memory
# description: Auto memory lies under a project's old name, or is missing from its index.
# custom:
#   severity: note
#   precision: medium
#   per_file: true
#   needs: [files.readings.caveats.cause=stranded|unindexed]
#   action: load-rules
package agy.policies["unreachable-memory"]

import data.agy.lib
import data.agy.lib.loading

findings contains finding if {
	some file in input.files
	some cause, wording in wordings
	agents := loading.agents(loading.doubted(file, cause))
	agents != []

	finding := {
		"path": file.path,
		"agents": agents,
		"message": $"{lib.agent_names(agents)} may never {wording[0]}.",
		"hint": wording[1],
	}
}

wordings := {
	"stranded": [
		"load this memory again: the project's folder, by whose path it is filed, was not found",
		"If the project has moved, move this memory folder to the one for its new path. Otherwise delete it.",
	],
	"unindexed": [
		"open this note: neither MEMORY.md nor a note that it leads to names it",
		"Add a line that links to it to MEMORY.md, or delete it.",
	],
}
