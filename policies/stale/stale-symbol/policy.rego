# METADATA
# title: Name is gone from the source
# description: The source declared this name when the line was written, and nowhere has it now.
# custom:
#   severity: warning
#   precision: high
#   needs: [missing_symbols]
#   evidence: [git-history, source-search]
package agy.policies["stale-symbol"]

import data.agy.lib.staleness

findings contains finding if {
	some names in missing
	some name, facts in names
	first := staleness.in_order(facts)[0]

	finding := object.union_n([staleness.placed(facts), lowered([fact | some fact in facts; firm(fact)]), {
		"key": name,
		"join": {"kind": "stale", "also": $`"{name}" is gone too.`},
		"message": concat(" ", [
			$`The agent will look for "{name}", which the source no longer has.`,
			staleness.evidence(first, $"removed it from {first.source}"),
		]),
		"hint": hint(first),
	}])
}

missing[fact.path][fact.name] contains fact if {
	some fact in input.missing_symbols
	not staleness.excused(fact)
	not fact.logged
}

# An example stays useful when its subject is gone, and a file's date proves less than a commit.
firm(fact) if {
	fact.existed == "when-written"
	not "example" in fact.cues
	not in_sample(fact.source)
	not fact.general # A framework's hook is declared by each project that uses it.
}

# What only a sample declared was never the project's own. Java's "com/example/" is a package, not a sample.
in_sample(source) if regex.match(`(?i)(^|/)(examples|samples)/|(^|[/_.-])(example|sample)s?\.\w+$`, source)

lowered([]) := {"severity": "note"}

lowered(facts) := {} if facts != []

hint(fact) := $`Check whether it means "{fact.successor}", which is declared in its place.` if {
	fact.successor
} else := "Name what took its place, or delete the line."
