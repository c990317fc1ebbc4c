# METADATA
# title: Path does not exist
# description: A path leads nowhere, though git cannot prove that it was there when the line was written.
# custom:
#   severity: warning
#   precision: medium
#   needs: [missing_paths, doubted.missing_paths, missing_scripts]
#   evidence: [git-history]
#   params:
#     pack_paths: 5
#     pack_percent: 60
#     generated: [
#       .cache, bin, build, coverage, dist, gen, generated, logs, node_modules, out, output, target, temp, tmp]
package agy.policies["broken-path"]

import data.agy.lib
import data.agy.lib.packs
import data.agy.lib.staleness

findings contains finding if {
	some fact in packs.claimed
	not fact.path in packs.members
	worth_telling(fact)
	join := staleness.joined(fact, "does not exist either")

	finding := object.union_n([staleness.with_entries(fact), lowered(fact), join, {
		"key": fact.name,
		"message": $`The agent will look for "{staleness.shown(fact)}", which does not exist. {evidence(fact)}`,
		"hint": hint(fact),
	}])
}

findings contains finding if {
	some paths in packs.groups
	facts := [fact | some fact in packs.claimed; fact.path in paths; in_pack(fact)]
	scripts := [fact | paths == packs.files; some fact in packs.scripts]
	missing := count(packs.names_in(paths))
	first := staleness.in_order(facts)[0]
	others := {fact.path | some fact in array.concat(facts, scripts)} - {first.path}
	place := staleness.placed(facts)

	finding := object.union_n([place, pack_severity(missing, scripts), {
		"key": "pack",
		"measure": missing,
		"related": array.concat(place.related, staleness.places(scripts)),
		"message": concat(" ", [
			$"{subject(count(others))} to describe another project:",
			$`{missing} of {missing + packs.found_in(paths)} paths do not exist here, such as "{first.name}".`,
		]),
		"hint": "Rewrite the text for this project, or delete the parts that do not apply.",
	}])
}

# A handful of paths is as often a set of sample names, or a guide to a library or a backend that is kept elsewhere.
pack_severity(missing, scripts) := {"severity": "note"} if {
	missing < 2 * data.agy.params["broken-path"].pack_paths
	scripts == []
} else := {}

subject(0) := "This file seems"

subject(others) := $`This file and {lib.plural(others, "other")} seem` if others > 0

worth_telling(fact) if convincing(fact)

worth_telling(fact) if mentioned(fact)

# An entry of a layout in which others are there.
worth_telling(fact) if {
	fact.layout.found > 0
	fact.folder_exists
	is_whole_entry(fact)
	not staleness.portable(fact)
	not fact.lookalike
	not packs.tool_state(fact)
	not prescribed(fact)
}

worth_telling(fact) if {
	fact.alias
	not staleness.portable(fact)
}

worth_telling(fact) if misfiled(fact)

worth_telling(fact) if {
	former_name(fact)
	regex.match(`\.(md|[cm]?[jt]sx?|py|sh)$`, fact.name)
	not fact.lookalike
	not fact.still_named
	not staleness.portable(fact)
}

is_whole_entry(fact) if packs.ends_like_a_path(fact)

is_whole_entry(fact) if {
	fact.form == "tree"
	regex.match(`/[a-z][\w-]*$`, fact.name)
}

# The bare name of a file that was gone before the line was written. The line may tell of that, or mean another.
former_name(fact) if {
	fact.existed == "once"
	fact.form == "code"
	not contains(fact.name, "/")
}

# The project's only file of that name is in another folder.
misfiled(fact) if {
	fact.is_file
	not fact.form in {"prose", "tree"}
	not fact.vendored
	regex.match(`^[\w-][\w./-]*/[\w.-]+$`, fact.name)
	endswith($"/{fact.namesake}", regex.replace(fact.name, `^.*/`, "/"))
	not any_projects_name(fact)
}

any_projects_name(fact) if {
	staleness.portable(fact)
	not telling(fact.namesake)
}

telling(name) := regex.match(`([a-z][A-Z]|[a-z][-_][a-z])[^/]*\.\w+$`, name)

# A path that git never held is as often a plan, a sample or an output. It takes more to warn of it.
lowered(fact) := {} if {
	corroborated(fact)
	not staleness.beside_the_point(fact)
	not upstream(fact)
	not sample_layout(fact)
} else := {"severity": "note"}

upstream(fact) if {
	fact.vendored
	fact.existed != "once"
}

# Skills draw how any project may be laid out, and most projects have had a "src/" at some time.
sample_layout(fact) if {
	fact.form == "tree"
	staleness.portable(fact)
	object.get(fact, "anchor", "") != "skill"
	fact.layout.found * 2 < fact.layout.listed
}

corroborated(fact) if {
	fact.existed == "once"
	not only_ends_alike(fact)
	not former_name(fact)
}

corroborated(fact) if {
	former_name(fact)
	extension(fact.near) == extension(fact.target)
}

# Where git cannot speak, the paths that it would have proved stale are among these.
corroborated(fact) if {
	fact.existed == "unknown"
	convincing(fact)
}

corroborated(fact) if {
	fact.form == "link"
	not staleness.portable(fact)
}

corroborated(fact) if {
	fact.form == "link"
	fact.folder_exists
}

corroborated(fact) if fact.anchor == "skill"

corroborated(fact) if {
	fact.form == "link"
	lib.files[fact.path].kind == "skill"
}

corroborated(fact) if mentioned(fact)

# Nobody plans a script by telling the agent to run it.
corroborated(fact) if {
	fact.form != "tree"
	regex.match(`/.*\.(bat|ps1|sh)$`, fact.name)
}

# A slip: the same file is there under almost that name, or a telling name is in another folder.
corroborated(fact) if {
	convincing(fact)
	extension(fact.near) == extension(fact.target)
}

corroborated(fact) if {
	convincing(fact)
	telling(fact.namesake)
}

corroborated(fact) if {
	fact.anchor
	misfiled(fact)
	telling(fact.namesake)
	packs.spelt_out(fact)
}

# A list names a folder as often to say where future files go.
corroborated(fact) if {
	fact.form != "tree"
	contains(fact.name, "/")
	fact.is_file
	fact.layout.found >= 2
	fact.layout.found * 3 >= fact.layout.listed * 2
}

# Such a name is as often the place for future files, a mount point, or short for a longer path.
bare_folder(fact) if regex.match(`^[^/]+/$`, fact.name)

# Git held a folder of that name, but somewhere else.
only_ends_alike(fact) if {
	bare_folder(fact)
	fact.form != "tree"
	fact.target != trim_suffix(fact.name, "/")
}

extension(name) := regex.find_n(`\.\w+$`, name, 1)

# "@docs/a.md" asks the agent to read a document. A scoped package does not end so.
mentioned(fact) if {
	fact.form == "mention"
	regex.match(`/.*\.(mdc?|txt)$`, fact.name)
	not staleness.portable(fact)
}

in_pack(fact) if packs.foreign(fact)

in_pack(fact) if convincing(fact)

convincing(fact) if {
	fact.form == "link"
	packs.ends_like_a_path(fact)
	not for_any_project(fact)
}

convincing(fact) if {
	fact.existed == "once"
	not fact.lookalike
	contains(trim(fact.name, "./"), "/")
}

convincing(fact) if {
	rooted(fact)
	packs.foreign(fact)
	not prescribed(fact)
}

convincing(fact) if {
	fact.anchor == "skill"
	fact.is_file
	packs.spelt_out(fact)
}

# A global skill may link to a file of whichever project it is used in.
for_any_project(fact) if {
	lib.files[fact.path].scope == "global"
	lib.files[fact.path].kind == "skill"
	not fact.anchor
	not regex.match(`^(/|\./|[A-Za-z]:|(assets|examples|references?|resources|scripts|templates)/)`, fact.name)
}

# Rules name the place for a kind of file before there is one.
prescribed(fact) if {
	fact.form == "prose"
	not fact.is_file
}

rooted(fact) if fact.anchor

rooted(fact) if fact.folder_exists

evidence(fact) := $"{staleness.by_change(fact, staleness.fate(fact))}." if {
	fact.removal
} else := "An earlier commit had it." if {
	fact.existed == "once"
} else := "It is not among the skill's files." if {
	lib.files[fact.path].scope == "global"
	lib.files[fact.path].kind == "skill"
} else := "It is neither beside this file nor in its project." if {
	lib.files[fact.path].scope == "global"
} else := "No commit on this branch has it." if {
	fact.existed == "never"
} else := "Git has too little history to say whether it ever did."

hint(fact) := known if {
	known := staleness.successor_hint(fact)
} else := "Correct the path or delete the line. If a tool makes it, list it in .gitignore."
