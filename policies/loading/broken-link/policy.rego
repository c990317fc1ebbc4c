# METADATA
# title: Link gives the agent nothing
# description: A link to a skill is dead, a link was checked out as text, or it is of a kind that the agent skips.
# custom:
#   severity: warning
#   precision: very-high
#   needs: [files.link, files.readings.obstacle.cause=link]
#   action: load-rules
package agy.policies["broken-link"]

import data.agy.lib.loading

findings contains object.union(verdict(file.link), {"path": file.path}) if {
	some file in input.files
	loading.is_lesser_link(file)
}

findings contains finding if {
	some file in input.files
	readings := loading.hindered(file, {"link"})

	finding := {
		"path": file.path,
		"agents": loading.agents(readings),
		"message": $"{loading.refusal(readings)} this {readings[0].kind}: {readings[0].obstacle.detail}.",
		"hint": object.get(remedies, readings[0].kind, "Link each file and not the folder, or keep a copy."),
	}
}

remedies := {"skill": "Link the skill's folder and not its file, or keep a copy."}

verdict(link) := {
	"message": $"An agent gets only a path from this file: it looks like a link to {link.target}, checked out as text.",
	"hint": `Run "git config core.symlinks true" and check it out again, or replace it with an include or a copy.`,
} if {
	link.state == "text"
} else := {
	"severity": "note",
	"message": $"This link loads nothing until an install step makes {link.target}, which is no part of the checkout.",
	"hint": "Run that step before the scan to have what it installs audited.",
} if {
	link.installed
} else := {
	"message": $"No agent finds a skill here: this is a link to {link.target}, which does not exist.",
	"hint": "Point the link at the skill, from the link's own folder, or delete it.",
}
