# METADATA
# description: How the staleness policies weigh and word their evidence.
package agy.lib.staleness

import data.agy.lib

# Wording by which a text makes no claim about this project.
_quieting := {"alternative", "bare", "for-users", "future", "placeholder", "wordlike"}

# The facts that are worth weighing: the asserted ones, and the doubted ones that no cue quiets.
missing_paths := array.concat(
	[fact | some fact in input.missing_paths],
	[fact | some fact in input.doubted.missing_paths; not _quiet(fact)],
)

other_managers := array.concat(
	[fact | some fact in input.other_managers],
	[fact | some fact in input.doubted.other_managers; not _quiet(fact)],
)

dependency_mismatches := array.concat(
	[fact | some fact in input.dependency_mismatches],
	[fact | some fact in input.doubted.dependency_mismatches; not _quiet(fact)],
)

_quiet(fact) if {
	some cue in fact.cues
	cue in _quieting
}

# It was there when the text was written.
proven(fact) if fact.existed in {"when-written", "when-saved"}

# The text claims that the thing is there.
asserted(fact) if count(fact.cues) == 0

# With proof, only a text that expects the thing to be absent is excused.
excused(fact) if {
	some cue in fact.cues
	cue in {"negated", "hedged"}
}

# These are often written for any project, so their names need not be this one's.
portable(fact) if lib.files[fact.path].kind in {"knowledge", "prompt", "skill", "subagent", "workflow"}

# One finding on the first of several places, with the others as related places.
placed(facts) := object.union(lib.span(ordered[0]), {"path": ordered[0].path, "related": places(rest)}) if {
	ordered := in_order(facts)
	rest := array.slice(ordered, 1, count(ordered))
}

# The place of a missing path, with what a tree draws under it as related places.
with_entries(fact) := placed(array.concat([fact], object.get(fact, "entries", [])))

places(facts) := [object.union(lib.span(fact), {"path": fact.path, "message": fact.written}) | some fact in facts]

in_order(facts) := [entry[3] | some entry in sort([[fact.path, fact.line, fact.column, fact] | some fact in facts])]

# "Commit 1a2b3c4 removed it on 2026-03-01", where deed is "removed it".
by_change(fact, deed) := $"Commit {fact.removal.commit} {deed} on {fact.removal.date}" if {
	fact.removal.state == "committed"
} else := $"A staged change {deed}" if {
	fact.removal.state == "staged"
} else := $"An uncommitted change {deed}" if {
	fact.removal.state == "unstaged"
} else := $"A merge {deed}"

evidence(fact, deed) := $"{by_change(fact, deed)}, after this line was written." if {
	fact.existed == "when-written"
	fact.removal.state == "committed"
} else := $"{by_change(fact, deed)}."

# "removed it", or "renamed it to ...", with the whole path where the text gives only a part.
fate(fact) := $`renamed {subject(fact)} to "{fact.rename.to}"` if {
	fact.rename
} else := $"removed {subject(fact)}"

# A missing path as the text writes it.
shown(fact) := $"@{fact.name}" if {
	fact.alias
} else := fact.name

# Whatever git proves, the line may not speak of that file: it only ends alike, is a generator's
# source, may be made by the code, or is named by a skill that was written for any project.
beside_the_point(fact) if fact.lookalike

beside_the_point(fact) if fact.still_named

beside_the_point(fact) if fact.header

beside_the_point(fact) if {
	fact.vendored
	not startswith(fact.target, trim_suffix(fact.path, "SKILL.md"))
}

# Paths on one line are told together, and so are those of one deleted folder, unless each has its own fix.
joined(fact, also) := {"join": object.union(_cause(fact), {"kind": "stale", "also": sentence})} if {
	sentence := $`"{shown(fact)}" {also}{_pointer(fact)}.`
}

_pointer(fact) := $` (compare "{fact.rename.to}")` if {
	fact.rename
	not fact.rename.self
	not fact.rename.archived
} else := $` (compare "{fact.near}")` if {
	fact.near
} else := ""

_cause(fact) := {
	"cause": $`{fact.folder.name} {object.get(fact.folder.removal, "commit", "")}`,
	"message": $`The agent will look for files that went with "{fact.folder.name}". {change}.`,
	"part": concat("", [fact.target | fact.is_file]),
	"hint": "Name what took the folder's place, or delete these lines.",
} if {
	fact.folder
	not fact.rename.replacement
	not beside_the_point(fact)
	change := by_change(fact.folder, "removed it")
} else := {
	"cause": $"{fact.path} {fact.layout.listed} {fact.layout.found}",
	"message": $`The agent will expect a layout of which much does not exist, such as "{fact.name}".`,
	"hint": "Draw the tree as it is, or delete it: the agent can list the files.",
} if {
	fact.form == "tree"
	fact.existed == "never"
	fact.layout.found * 3 < fact.layout.listed * 2
} else := {}

# What to write in place of a missing path, if anything is known.
successor_hint(fact) := "This file has taken its place, so delete the reference." if {
	fact.rename.self
} else := "It was put away, not renamed. Name what took its place, or delete the line." if {
	fact.rename.archived
} else := $`It was split. Name "{fact.rename.to}" or "{fact.rename.split}", whichever holds what the line needs.` if {
	fact.rename.split
} else := $`Name "{fact.rename.to}" instead, if it serves the same purpose.` if {
	fact.rename
} else := $`Check whether it means "{fact.near}", or delete the line.` if {
	fact.near
} else := $`Check whether it means "{fact.namesake}", or delete the line.` if {
	fact.namesake
}

subject(fact) := "it" if {
	contains(fact.name, fact.target)
} else := $`"{fact.target}"`

# What became of one of the files that a dead pattern matched.
glob_evidence(fact) := evidence(fact, $`renamed "{fact.matched}" to "{fact.rename.to}"`) if {
	fact.rename
} else := evidence(fact, $`removed "{fact.matched}"`)

# The hint for the dead patterns of one file, and the fix for those that a plain rename explains.
glob_remedy(facts) := {"hint": hint, "repair": {"description": $"replace {concat(", ", swaps)}", "edits": edits}} if {
	followed := [fact | some fact in facts; fact.rename.replacement]
	followed != []
	edits := [{"line": f.line, "column": f.column, "old": f.written, "new": f.rename.replacement} | some f in followed]
	swaps := [$`"{edit.old}" with "{edit.new}"` | some edit in edits]
	hint := $`Replace {lib.series(swaps, "and")}; "agy-audit fix" does that.`
} else := {"hint": "Point the pattern at where the files are now, or delete what speaks of them."}
