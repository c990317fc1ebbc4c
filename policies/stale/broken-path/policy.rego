# METADATA
# title: Path does not exist
# description: A path leads nowhere, though git cannot prove that it was there when the line was written.
# custom:
#   severity: warning
#   precision: medium
#   params:
#     pack_paths: 5
#     pack_percent: 60
#     generated: [.cache, bin, build, coverage, dist, gen, generated, logs, node_modules, out, output, target, temp, tmp]
package agy.policies["broken-path"]

import data.agy.lib
import data.agy.lib.staleness

params := data.agy.params["broken-path"]

findings contains finding if {
	some path, facts in claimed
	not packs[path]
	some fact in facts
	convincing(fact)

	finding := object.union(lib.span(fact), {
		"path": path,
		"key": fact.name,
		"message": $`The agent is sent to "{fact.name}", which does not exist. {evidence(fact)}`,
		"hint": hint(fact),
	})
}

findings contains finding if {
	some path, names in packs
	total := count(names) + found[path]
	facts := [fact | some fact in claimed[path]; in_pack(fact)]
	first := staleness.in_order(facts)[0]

	finding := object.union(staleness.placed(facts), {
		"key": "pack",
		"measure": count(names),
		"message": concat(" ", [
			$"This file seems to describe another project: {count(names)} of its {total} paths do not exist here.",
			$`The first is "{first.name}".`,
		]),
		"hint": "Rewrite it for this project, or delete the parts that do not apply.",
	})
}

counts[counted.path] contains counted.found if some counted in input.path_counts

found[path] := sum(numbers) if some path, numbers in counts

claimed[fact.path] contains fact if {
	some fact in input.missing_paths
	not staleness.proven(fact)
	not unclaimed(fact)
	not generated(fact)
}

unclaimed(fact) if {
	fact.form != "link"
	not staleness.asserted(fact)
}

# "Create it as [the guide](guide.md) says" still needs the guide.
unclaimed(fact) if {
	some cue in fact.cues
	cue != "created"
}

generated(fact) if {
	fact.existed != "once"
	some part in split(fact.name, "/")
	part in params.generated
}

packs[path] := names if {
	some path, facts in claimed
	names := {fact.name | some fact in facts; foreign(fact)}
	count(names) >= params.pack_paths
	count(names) * 100 >= params.pack_percent * (count(names) + found[path])
}

in_pack(fact) if foreign(fact)

in_pack(fact) if convincing(fact)

# A path that is spelt out in full and that this project has no trace of.
foreign(fact) if {
	fact.existed != "once"
	not staleness.portable(fact)
	spelt_out(fact)
}

spelt_out(fact) if {
	regex.match(`^(\.\.?/)*\.?[\w-]+(/[\w.()-]+)+/?$`, fact.name)
	ends_like_a_path(fact)
	not sample_argument(fact)
	not tool_state(fact)
}

ends_like_a_path(fact) if fact.is_file

ends_like_a_path(fact) if endswith(fact.name, "/")

ends_like_a_path(fact) if {
	fact.form == "code"
	fact.folder_exists
	regex.match(`/.*/[^.]*$`, fact.name)
}

convincing(fact) if {
	fact.form == "link"
	ends_like_a_path(fact)
	not for_any_project(fact)
}

convincing(fact) if {
	fact.existed == "once"
	fact.form != "tree"
	contains(trim(fact.name, "./"), "/")
}

convincing(fact) if {
	foreign(fact)
	rooted(fact)
}

convincing(fact) if {
	fact.anchor == "skill"
	fact.is_file
	spelt_out(fact)
}

# A global skill may link to a file of whichever project it is used in.
for_any_project(fact) if {
	lib.files[fact.path].scope == "global"
	lib.files[fact.path].kind == "skill"
	not fact.anchor
	not regex.match(`^(/|\./|[A-Za-z]:|(assets|examples|references?|resources|scripts|templates)/)`, fact.name)
}

# What a command is given is mostly a sample, unless it is a script to run.
sample_argument(fact) if {
	fact.form == "argument"
	not regex.match(`(^|/)(bin|scripts?|tools)/|\.(sh|ps1)$`, fact.name)
}

# Tools keep their state and settings in hidden folders, often on one machine only.
tool_state(fact) if {
	regex.match(`^(\./)?\.\w`, fact.name)
	not regex.match(`^(\./)?\.(github/|.*/(commands|rules|skills|workflows)/|agents?/)`, fact.name)
}

rooted(fact) if fact.anchor

rooted(fact) if fact.folder_exists

evidence(fact) := $"{staleness.by_change(fact, staleness.fate(fact))}." if {
	fact.removal
} else := "An earlier commit had it." if {
	fact.existed == "once"
} else := "No commit on this branch has it." if {
	fact.existed == "never"
} else := "There is no history to show whether it ever did."

hint(fact) := $`Name "{fact.rename.to}" instead, if it serves the same purpose.` if {
	fact.rename
} else := $`Correct the path, which may be "{fact.namesake}", or delete the line.` if {
	fact.namesake
} else := "Correct the path or delete the line. If a tool makes it, list it in .gitignore."
