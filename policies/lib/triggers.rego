# METADATA
# description: Chooses a trigger for a rule that has none which works.
package agy.lib.triggers

import data.agy.lib

# The key under which a rule has patterns.
glob_key(file) := [key |
	some key in ["globs", "glob"]
	count(file.frontmatter.fields[key]) > 0
][0]

# Why always_on would do harm, if it would. The other rules that await a trigger count too: they get the same advice.
objection(reading) := $"it would be cut at {lib.number(reading.expects.most_bytes)} bytes" if {
	reading.bytes > reading.expects.most_bytes
} else := $"the always-on text would take {percent}% of the budget" if {
	percent := _filled[reading.agent]
	percent > 100
}

on_demand(file) := `"trigger: model_decision"` if {
	file.frontmatter.fields.description
} else := `"trigger: model_decision" and a description`

_filled := {agent.id: max([ceil((100 * (context.budget.bytes + awaiting)) / context.budget.limit_bytes) |
	some context in input.contexts
	context.agent == agent.id
]) |
	some agent in input.agents
	awaiting := sum([reading.bytes |
		some file in input.files
		some reading in file.readings
		reading.agent == agent.id
		_may_become_always_on(file, reading)
	])
}

_may_become_always_on(_, reading) if reading.obstacle.instead == "always_on"

_may_become_always_on(file, reading) if {
	reading.obstacle.cause in {"no-trigger", "unknown-trigger"}
	not reading.obstacle.instead
	not meant(file) in {"glob", "model_decision"}
}

# What the other keys show the author to have meant. It is empty if they show nothing.
meant(file) := "always_on" if {
	file.frontmatter.fields.alwaysApply in {"true", "True", "TRUE"}
} else := "glob" if {
	glob_key(file)
} else := "model_decision" if {
	file.frontmatter.fields.alwaysApply in {"false", "False", "FALSE"}
	file.frontmatter.fields.description
} else := ""

# The lines to write, as the end of a sentence.
advice(file, reading) := `"trigger: glob" to load it for its patterns` if {
	meant(file) == "glob"
} else := on_demand(file) if {
	meant(file) == "model_decision"
} else := $"{on_demand(file)}; with always_on, {objection(reading)}" if {
	objection(reading)
} else := `"trigger: always_on"` if {
	meant(file) == "always_on"
} else := $`"trigger: always_on", or {on_demand(file)} if it is needed only sometimes`
