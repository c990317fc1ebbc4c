# METADATA
# description: What the policies on typed instructions share.
package agy.lib.instructions

place(fact) := object.filter(fact, {"path", "line", "step"})

quoted(text) := $`"{trim_right(text, ".。")}"`

# The sentence on what the rules say of an instruction.
verdict(instruction) := $"{_where(cause)} says the opposite: {quoted(cause.text)}." if {
	cause := instruction.cause
	cause.kind == "opposite"
} else := $"{_where(cause)} says it, but does not reach {cause.agent_name}: {cause.why}." if {
	cause := instruction.cause
} else := "No rule says it."

hint(instruction) := $"If you mean what you typed, change {_where(instruction.cause)}." if {
	instruction.cause.kind == "opposite"
} else := "Make that rule load, or move the line to one that does." if {
	instruction.cause
} else := $"If it always holds in {instruction.workspace}, add it to AGENTS.md there." if {
	instruction.workspace
} else := "If it always holds, make it a rule: a global one if it suits every project."

# The rule that is the cause, as a list of related places.
causes(instruction) := [{"path": cause.path, "line": cause.line, "message": _roles[cause.kind]} |
	cause := instruction.cause
]

_roles := {"opposite": "the rule that says the opposite", "unloaded": "the rule that does not load"}

_where(cause) := $"{cause.path}:{cause.line}"
