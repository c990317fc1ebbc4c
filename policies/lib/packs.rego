# METADATA
# description: Which missing paths a text insists on, and which files were written for another project.
package agy.lib.packs

import data.agy.lib.staleness

_params := data.agy.params["broken-path"]

# The missing paths that a text says are there, and that git cannot prove stale.
claimed := [fact |
	some fact in staleness.missing_paths
	not staleness.proven(fact)
	not _unclaimed(fact)
	not _generated(fact)
	not [fact.path, fact.name] in _to_be_made
]

_unclaimed(fact) if {
	not fact.form in {"link", "mention"}
	not staleness.asserted(fact)
}

# "Create it as [the guide](guide.md) says" still needs the guide.
_unclaimed(fact) if {
	some cue in fact.cues
	not cue in {"created", "destination"}
}

# What one line creates, the rest of its file may use.
_to_be_made contains [fact.path, fact.name] if {
	some fact in input.missing_paths
	not fact.form in {"link", "mention"}
	"created" in fact.cues
}

_generated(fact) if {
	fact.existed != "once"
	some part in split(fact.name, "/")
	part in _params.generated
}

# A path that is spelt out in full and that this project has no trace of.
foreign(fact) if {
	fact.existed != "once"
	fact.form != "tree"
	not staleness.portable(fact)
	spelt_out(fact)
}

spelt_out(fact) if {
	ends_like_a_path(fact)
	regex.match(`^(\.\.?/)*\.?[\w\pL-]+(/[\w\pL\pM .()-]+)+/?$`, fact.name)
	not _sample_argument(fact)
	not tool_state(fact)
}

ends_like_a_path(fact) if fact.is_file

ends_like_a_path(fact) if endswith(fact.name, "/")

ends_like_a_path(fact) if {
	fact.form == "code"
	fact.folder_exists
	regex.match(`/.*/[^.]*$`, fact.name)
}

# What a command is given is mostly a sample, unless it is a script to run.
_sample_argument(fact) if {
	fact.form == "argument"
	not regex.match(`(^|/)(bin|scripts?|tools)/|\.(sh|ps1)$`, fact.name)
}

# Tools keep their state and settings in hidden folders, often on one machine only.
tool_state(fact) if {
	regex.match(`^(\./)?\.\w`, fact.name)
	not regex.match(`^(\./)?\.(github/|.*/(commands|rules|skills|workflows)/|agents?/)`, fact.name)
}

# A brace pattern spells many names, and would make a pack by itself.
_foreign := [fact | some fact in claimed; foreign(fact); not contains(fact.written, "{")]

# Each file's foreign paths. OPA builds a comprehension once, but would run a rule again for each path.
# regal ignore:prefer-set-or-object-rule
foreign_names := {path: names |
	some path in {fact.path | some fact in _foreign}
	names := {fact.name | some fact in _foreign; fact.path == path}
}

# regal ignore:prefer-set-or-object-rule
_found := {path: sum(counts) |
	some path in {counted.path | some counted in input.path_counts}
	counts := [counted.found | some counted in input.path_counts; counted.path == path]
}

# How many of the paths in some files lead somewhere.
found_in(paths) := sum([_found[path] | some path in paths])

# The distinct foreign paths of some files.
names_in(paths) := {name | some path in paths; some name in foreign_names[path]}

_mostly_foreign(names, found) if count(names) * 100 >= _params.pack_percent * (count(names) + found)

_suspects contains path if {
	some path, names in foreign_names
	_mostly_foreign(names, found_in({path}))
}

default files := set()

# The repository's files that seem to be copied from another project. Once one file is, or the
# memory as a whole, the small files in which little is true count too.
files := _in_workspace if {
	some path in _in_workspace
	count(foreign_names[path]) >= _params.pack_paths
} else := _in_workspace if {
	count(names_in(_in_workspace)) >= _params.pack_paths
	_mostly_foreign(names_in(_in_workspace), found_in(_workspace))
}

_workspace contains file.path if {
	some file in input.files
	file.scope == "workspace"
}

_in_workspace := _suspects & _workspace

# Notes in the home are each about their own project, so each is a pack by itself.
groups contains files if count(files) > 0

groups contains {path} if {
	some path in (_suspects - _workspace)
	count(foreign_names[path]) >= _params.pack_paths
}

members := union(groups)

_script_names contains fact.name if {
	some fact in input.missing_scripts
	fact.path in files
	not staleness.proven(fact)
}

# The commands that came with the pack, in whichever file they are repeated.
scripts contains fact if {
	some fact in input.missing_scripts
	fact.name in _script_names
	fact.path in _workspace
	not staleness.proven(fact)
}
