# METADATA
# title: Dependency has changed
# description: The text names a dependency that was removed, or a version or image tag that the project has left.
# custom:
#   severity: warning
#   precision: high
#   needs: [dependency_mismatches, doubted.dependency_mismatches, moved_pins]
#   evidence: [git-history, manifests]
package agy.policies["stale-dependency"]

import data.agy.lib
import data.agy.lib.staleness

findings contains finding if {
	some names in removed
	some name, facts in names
	first := staleness.in_order(facts)[0]
	firm := [fact | some fact in facts; staleness.proven(fact); not in_passing(fact)]

	finding := object.union_n([staleness.placed(facts), lowered(firm), {
		"key": name,
		"join": {"kind": "stale", "also": $`"{name}" is no longer a dependency.`},
		"message": concat(" ", [
			$`The agent may use "{name}", which is no longer a dependency.`,
			staleness.evidence(first, $"removed it from {first.manifest}"),
		]),
		"hint": "Name what took its place, or delete the line.",
	}])
}

findings contains finding if {
	some pins in moved_pins
	some pin, facts in pins
	first := staleness.in_order(facts)[0]

	finding := object.union_n([staleness.placed(facts), lowered([fact | some fact in facts; binding(fact)]), {
		"key": pin,
		"join": {"kind": "stale", "also": $"The project has left {pin} too."},
		"message": concat(" ", [
			$"The agent will work with {pin}, but {first.source} {has_now(first)}.",
			staleness.evidence(first, "changed that"),
		]),
		"hint": $"Update the version, or leave it out: the agent can read {first.source}.",
	}])
}

findings contains finding if {
	some names in outdated
	some name, facts in names
	first := staleness.in_order(facts)[0]
	written := regex.replace(first.written, `[\s\x60*|:(]+`, " ")
	firm := [fact | not of_a_standard(facts); some fact in facts; not in_passing(fact)]

	finding := object.union_n([staleness.placed(facts), lowered(firm), {
		"key": $"{name} version",
		"join": {"kind": "stale", "also": $"Likewise it says {written}, but {first.manifest} has {first.declared}."},
		"message": concat(" ", array.flatten([
			$`The agent will write code for {written}, but {first.manifest} has {first.declared}.`,
			[staleness.evidence(first, moved(first)) | staleness.proven(first)],
		])),
		"hint": "Update the version, or leave it out: the agent can read the manifest.",
	}])
}

# With no firm fact it is a note. A line that was written after a removal may well tell of it.
lowered([]) := {"severity": "note"}

lowered(firm) := {} if firm != []

# Kits bring subagents, prompts and workflows that list the tools of any project.
in_passing(fact) if {
	lib.files[fact.path].kind in {"prompt", "subagent", "workflow"}
	not project_specific(fact)
}

in_passing(fact) if fact.general

# "`fetch` (Node 18+)" says since when a feature is there, whatever the project needs.
in_passing(fact) if {
	fact.aside
	fact.at_least
}

# Capitals name a standard, whose versions are not those of the package that is called after it.
of_a_standard(facts) if {
	every mention in facts { not staleness.proven(mention) }
	some fact in facts
	fact.name != "php"
	regex.match(`^[a-z]{3,}$`, fact.name)
	startswith(fact.written, upper(fact.name))
}

moved_pins[fact.path][spelt(fact)] contains fact if {
	some fact in input.moved_pins
	not staleness.excused(fact)
	not fact.logged
}

spelt(fact) := $"{fact.name}:{fact.version}" if {
	fact.image
} else := $"{fact.name} {fact.version}"

has_now(fact) := $"has {fact.successor}" if {
	fact.successor
} else := "no longer has that version"

# A range admits later releases, and the step from 1.2.3 to 1.2.4 changes no code.
binding(fact) if {
	fact.existed == "when-written"
	not "example" in fact.cues
	not fact.range
	not patched(fact)
}

patched(fact) if {
	fact.form == "prose"
	array.slice(split(fact.version, "."), 0, 2) == array.slice(split(fact.successor, "."), 0, 2)
}

removed[fact.path][fact.name] contains fact if {
	some fact in staleness.dependency_mismatches
	not fact.declared
	not fact.in_use
	about_this_project(fact)
}

outdated[fact.path][fact.name] contains fact if {
	some fact in staleness.dependency_mismatches
	fact.declared
	about_this_project(fact)
	left_behind(fact)
}

moved(fact) := "raised the version" if {
	fact.older
} else := "lowered the version"

# Skills are mostly written for any project, and name libraries that it may or may not use.
about_this_project(fact) if {
	not staleness.excused(fact)
	not "example" in fact.cues
	not fact.vendored
	not general_skill(fact)
}

general_skill(fact) if {
	lib.files[fact.path].kind == "skill"
	not project_specific(fact)
}

project_specific(fact) if {
	staleness.proven(fact)
	fact.form == "code"
}

left_behind(fact) if {
	not fact.at_least
	staleness.proven(fact)
}

# Beside the current version, an older one is named for contrast.
left_behind(fact) if {
	not fact.at_least
	not fact.names_current
	fact.older
	not staleness.portable(fact)
}

# "React 18+" stays true on 19, but "Go 1.21+" is false once the project needs 1.26.
left_behind(fact) if {
	fact.older
	fact.name in {"go", "node", "php", "python", "rust"}
	staleness.proven(fact)
}

# Without proof, only a line that gives nothing but the language is taken for the project's own floor.
left_behind(fact) if {
	fact.older
	fact.at_least
	fact.name in {"go", "node", "php", "python", "rust"}
	not staleness.portable(fact)
	regex.match(`^[^(]{0,40}\d\+[\s*|\x60]*$`, lib.line_of(fact))
}
