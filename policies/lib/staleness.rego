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
portable(fact) if lib.files[fact.path].kind in {"knowledge", "skill", "workflow"}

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

subject(fact) := "it" if {
	contains(fact.name, fact.target)
} else := $`"{fact.target}"`
