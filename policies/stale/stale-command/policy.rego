# METADATA
# title: Command no longer works
# description: A command runs a script or target that is not defined, or uses the wrong package manager.
# custom:
#   severity: warning
#   precision: high
#   needs: [missing_scripts, other_managers, doubted.other_managers, missing_paths, doubted.missing_paths]
#   evidence: [git-history, manifests]
package agy.policies["stale-command"]

import data.agy.lib
import data.agy.lib.packs
import data.agy.lib.staleness

findings contains finding if {
	some fact in input.missing_scripts
	convincing(fact)
	not fact in packs.scripts # broken-path reports those, once
	noun := object.get(nouns, fact.tool, "script")

	finding := object.union_n([lib.span(fact), lowered(sure(fact)), {
		"path": fact.path,
		"key": $"{fact.tool} {fact.name}",
		"message": concat(" ", array.flatten([
			$`"{fact.written}" will fail: the {noun} "{fact.name}" is not in {fact.manifest}.`,
			history(fact, "removed it"),
		])),
		"hint": hint(fact, noun),
		"join": {"kind": "stale", "also": $`The {noun} "{fact.name}" is missing too.`},
	}])
}

findings contains finding if {
	some tools in other_managers
	some tool, facts in tools
	first := staleness.in_order(facts)[0]
	firm := count([fact | some fact in facts; not may_be_for_users(fact)]) > 0

	finding := object.union_n([staleness.placed(facts), lowered(firm), {
		"key": tool,
		"message": concat(" ", array.flatten([
			$"The agent will run {tool}, but {first.source} shows that this project uses {first.manager}.",
			history(first, $"removed {tool}'s lock file"),
		])),
		"hint": $"Write the commands for {first.manager}, so that the agent makes no second lock file.",
		"join": {"kind": "stale", "also": $"The project uses {first.manager}, not {tool}."},
	}])
}

nouns := {"dart": "package", "flutter": "package", "just": "recipe", "make": "target", "task": "task"}

lowered(true) := {}

lowered(false) := {"severity": "note"}

# A script that was never there may be one for later, and only the words before it would say so.
sure(fact) := false if {
	fact.in_sentence
	not fact.near
	not staleness.proven(fact)
} else := false if {
	"conditional" in fact.cues
	not staleness.proven(fact)
} else := false if {
	fact.vendored
} else := false if {
	planned(fact)
} else := false if {
	nouns[fact.tool] == "package" # Rules for any Dart project say how to run a generator, should it have one.
	not staleness.proven(fact)
} else := true

# A design names its scripts before there are any. The usual names are assumed, not planned.
planned(fact) if {
	fact.all_missing
	fact.form != "fenced"
	not fact.near
	not staleness.proven(fact)
	not regex.match(`^(build|check|dev|e2e|format|lint|start|test|typecheck)\b`, fact.name)
}

# A project tells its users to add a package with whichever manager is commonest.
may_be_for_users(fact) if {
	fact.added
	not staleness.proven(fact)
}

may_be_for_users(fact) if fact.vendored

hint(fact, noun) := $`Check whether it means the {noun} "{fact.near}", or delete the line.` if {
	fact.near
} else := $"Name the {noun} that does this now, or delete the line."

other_managers[fact.path][fact.tool] contains fact if {
	some fact in staleness.other_managers
	misleading(fact)
}

convincing(fact) if dropped(fact)

convincing(fact) if {
	meant_for_here(fact)
	not fact.shown
	fact.certain
}

# "yarn x" may run a program called x, but programs have no colon in their names.
convincing(fact) if {
	meant_for_here(fact)
	not fact.shown
	fact.manifest
	not fact.tool in {"make", "just", "task"}
	regex.match(`:|^(build|dev|format|lint|test|typecheck)$`, fact.name)
}

# The condition is about something else, if the file also runs the script without one.
convincing(fact) if {
	fact.cues == ["conditional"]
	fact.certain
	not fact.shown
	[fact.path, fact.tool, fact.name] in plainly_run
}

plainly_run := {[fact.path, fact.tool, fact.name] | some fact in input.missing_scripts; meant_for_here(fact)}

misleading(fact) if dropped(fact)

# Any manager can run a script, but installing with the wrong one does harm.
misleading(fact) if {
	meant_for_here(fact)
	fact.installs
}

dropped(fact) if {
	staleness.proven(fact)
	not staleness.excused(fact)
}

meant_for_here(fact) if {
	not for_any_project(fact)
	every cue in fact.cues {
		cue in {"created", "destination"}
	}
}

for_any_project(fact) if {
	staleness.portable(fact)
	not fact.homegrown
}

history(fact, deed) := [staleness.evidence(fact, deed)] if {
	staleness.proven(fact)
} else := []
