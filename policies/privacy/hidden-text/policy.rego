# METADATA
# title: File holds text that cannot be seen
# description: Invisible characters say something to the model that a reviewer does not see.
# custom:
#   severity: error
#   precision: high
#   needs: [hidden_texts]
#   params: {min_run: 3}
package agy.policies["hidden-text"]

import data.agy.lib

nouns := {
	"tags": "Unicode tag",
	"zero-width": "zero-width character",
	"variation-selectors": "variation selector",
}

findings contains object.union(finding, lib.span(hidden)) if {
	some hidden in input.hidden_texts
	stands_out(hidden)

	finding := {
		"path": hidden.path,
		"message": concat(" ", array.concat([headline(hidden)], revelation(hidden))),
		"hint": "Retype the line, or delete the characters in an editor that shows them. Find out who put them there.",
		"key": [hidden.kind, object.get(hidden, "reveals", "")],
		"measure": hidden.count,
	}
}

stands_out(hidden) if hidden.kind in {"tags", "bidi"}

stands_out(hidden) if hidden.longest >= data.agy.params["hidden-text"].min_run

# Short runs that spell something between them are no accident.
stands_out(hidden) if count(hidden.reveals) >= data.agy.params["hidden-text"].min_run

headline(hidden) := $"A reviewer sees this line in another order than the model: it holds {controls}." if {
	hidden.kind == "bidi"
	controls := concat("", [lib.plural(hidden.count, "direction override"), code_points(hidden)])
} else := $"The model reads what a reviewer cannot see here: {characters}." if {
	characters := concat("", [lib.plural(hidden.count, nouns[hidden.kind]), code_points(hidden)])
}

code_points(hidden) := $" ({names})" if {
	names := concat(", ", hidden.code_points)
} else := ""

revelation(hidden) := [] if {
	not hidden.reveals
} else := [$"From there the model reads \"{hidden.reveals}\"."] if {
	hidden.kind == "bidi"
} else := [$"The hidden text is \"{hidden.reveals}\"."]
