# METADATA
# title: Rule is demoted to a pointer
# description: The always-on text is over the agent's budget, so the largest files are replaced by one line each.
# custom:
#   severity: error
#   precision: high
#   needs: [contexts.entries.fate=demoted]
#   action: save-tokens
#   about: context
package agy.policies["budget-exceeded"]

import data.agy.lib
import data.agy.lib.loading
import data.agy.lib.moves

findings contains loading.for_team(finding) if {
	some path, places in demotions
	index := min(places)[1]
	finding := object.union_n([verdicts[index], {"path": path}, remedy(path, index)])
}

# Moves as little of the file's end as is enough, or else as much as can go.
remedy(path, index) := {"move": move, "hint": hint} if {
	context := input.contexts[index]
	file := lib.files[path]
	excess := context.budget.bytes - context.budget.limit_bytes
	needed := excess + sum(object.get(lost_bytes, [[index, path]], []))
	move := moves.tail(file, [place | some i, place in file.breaks; is_enough(i, place.bytes, needed)])
	hint := concat(" ", [
		$"Cut {loading.tokens(excess, context)} tokens. To load this file on demand from line {move.line},",
		$"run {moves.command(path, move)}.",
	])
} else := {}

is_enough(0, _, _)

is_enough(_, bytes, needed) if bytes >= needed

# What a cut takes from a file, by the context's index and the path. Moving that part saves nothing.
lost_bytes[[index, entry.path]] contains entry.lost_bytes if {
	some index, context in input.contexts
	some entry in context.entries
}

# What is said of each file that a context demotes, by the context's index.
verdicts := {index: verdict(context) |
	some index, context in input.contexts
	"demoted" in {entry.fate | some entry in context.entries}
}

verdict(context) := object.union(leniency(context), {
	"key": "budget",
	"measure": context.budget.bytes,
	"agents": [context.agent],
	"message": concat(" ", [
		$"{lib.agent_name[context.agent]} {verb(context)} this file with a one-line pointer{loading.place(context)}:",
		$"the always-on text is {used} tokens, the budget is {limit}, and the largest files go first.",
		$"It is filled by {loading.largest(context, 4)}.",
	]),
	"hint": $"Cut {excess} tokens, or have some rules load on demand (model_decision or glob).",
}) if {
	used := loading.tokens(context.budget.bytes, context)
	limit := lib.number(context.budget.limit_bytes / context.bytes_per_token)
	excess := loading.tokens(context.budget.bytes - context.budget.limit_bytes, context)
}

# For each demoted file, its contexts as [depth, index], so that the least is the shallowest.
demotions[entry.path] contains [depth(context.folder), index] if {
	some index, context in input.contexts
	context.budget.bytes > 0
	some entry in context.entries
	entry.fate == "demoted"
}

depth(".") := 0

depth(folder) := count(split(folder, "/")) if folder != "."

# Whether the agent counts bytes or characters is not known.
only_in_bytes(context) if {
	context.budget.bytes > context.budget.limit_bytes
	context.budget.characters <= context.budget.limit_bytes
}

verb(context) := "may replace" if {
	only_in_bytes(context)
} else := "replaces"

leniency(context) := {"severity": "warning"} if {
	only_in_bytes(context)
} else := {}
