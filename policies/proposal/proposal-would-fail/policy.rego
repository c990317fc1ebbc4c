# METADATA
# title: A proposal would not work as written
# description: Applied as written, a pending proposal would be ignored, cut, over budget, a repeat or a contradiction.
# custom:
#   severity: warning
#   precision: high
#   needs: [proposals.targets.state=pending]
#   evidence: [proposal-targets]
#   params: {days: 14}
package agy.policies["proposal-would-fail"]

import data.agy.lib
import data.agy.lib.proposals

findings contains finding if {
	some [path, target] in _pending
	obstacle := target.effect.obstacle
	agent := target.effect.agent_name

	finding := _finding(path, target, "ignored", {
		"message": $"Applied as written, {agent} {_verdict(target.effect)} {target.path}: {obstacle.detail}.",
		"hint": $"Before you approve, ask the agent to {_remedy(obstacle)}.",
	})
}

findings contains finding if {
	some [path, target] in _pending
	target.effect.undescribed
	agent := target.effect.agent_name

	finding := _finding(path, target, "undescribed", {
		"message": $"Applied as written, {agent} could not tell when to load {target.path}: it has no description.",
		"hint": "Before you approve, ask the agent to add a description that says when it applies.",
	})
}

findings contains finding if {
	some [path, target] in _pending
	cut := target.effect.cut

	finding := _finding(path, target, "cut", {
		"message": concat(" ", [
			$"Applied as written, {target.effect.agent_name} {_cutting(cut)} {target.path} at line {cut.line}.",
			$"It would have {lib.number(cut.size)} {cut.unit}, and the limit is {lib.number(cut.limit)}.",
		]),
		"hint": "Before you approve, ask the agent to shorten the file, or to put the text in a rule of its own.",
	})
}

findings contains finding if {
	some [path, target] in _pending
	demoted := lib.some_of(target.effect.demoted, 3)
	after := target.effect.after

	finding := _finding(path, target, "budget", {
		"message": concat(" ", [
			$"Applied as written, {target.effect.agent_name} would stop loading {demoted}.",
			_usage(after.bytes, after),
		]),
		"hint": _budget_hint,
	})
}

# Each of several changes fits by itself, and together they do not.
findings contains finding if {
	some [path, target] in _pending
	before := target.effect.before
	together := [other | some [path_of, other] in _pending; path_of == path; other.effect.before == before]
	target.line == min({other.line | some other in together})
	every other in together {
		other.effect.after.bytes <= before.limit_bytes
	}
	before.bytes <= before.limit_bytes
	total := before.bytes + sum([(other.effect.after.bytes - before.bytes) | some other in together])
	total > before.limit_bytes

	finding := _finding(path, target, "budget", {
		"message": concat(" ", [
			$"Applied together, its changes would exceed the budget of {target.effect.agent_name}.",
			_usage(total, before),
		]),
		"hint": _budget_hint,
	})
}

findings contains finding if {
	some [path, target] in _pending
	first := target.effect.repeats[0]

	finding := _finding(path, target, "repeat", {
		"line": first.line,
		"message": $"Applied as written, this would repeat a rule that already loads. {_quote(first.other)}",
		"hint": "Decline it, or ask the agent to leave out what the rules already say.",
		"related": [_related(repeat.other, "the existing rule") | some repeat in target.effect.repeats],
	})
}

findings contains finding if {
	some [path, target] in _pending
	some conflict in target.effect.conflicts

	finding := _finding(path, target, $"conflict {conflict.other.excerpt}", {
		"line": conflict.line,
		"message": $"Applied as written, this would contradict a rule that already loads. {_quote(conflict.other)}",
		"hint": "Before you approve, ask the agent to change the old rule too.",
		"related": [_related(conflict.other, "the existing rule")],
	})
}

_pending contains [proposal.path, target] if {
	some proposal in input.proposals
	proposals.is_current(proposal, data.agy.params["proposal-would-fail"].days)
	some target in proposal.targets
	target.state == "pending"
}

_finding(path, target, fault, words) := object.union(
	{"path": path, "line": target.line, "key": $"{target.path} {fault}", "agents": [target.effect.agent]},
	words,
)

_verdict(effect) := "may not load" if {
	effect.activation == "may-load"
} else := "would not load"

_cutting(cut) := "would cut" if {
	cut.certain
} else := "may cut"

_remedy(obstacle) := `start the file with frontmatter that has a trigger, such as "trigger: always_on"` if {
	obstacle.cause == "no-trigger"
} else := $`set the trigger to {obstacle.instead}` if {
	obstacle.cause == "unknown-trigger"
	obstacle.instead
} else := $"save it as {obstacle.instead}" if {
	obstacle.cause in {"subfolder", "file-name", "folder"}
	obstacle.instead
} else := "start the file with frontmatter that has a name and a description" if {
	obstacle.cause == "no-metadata"
} else := "mend the frontmatter" if {
	obstacle.cause in {"frontmatter", "unknown-trigger", "no-globs"}
} else := "choose a file that loads"

_budget_hint := "Before you approve, ask the agent to shorten the text, or to make it load on demand."

_usage(bytes, load) := $"Always-on text would take ~{_tokens(bytes, load)} of {_tokens(load.limit_bytes, load)} tokens."

_tokens(bytes, load) := lib.number(ceil(bytes / load.bytes_per_token))

_quote(passage) := $`{passage.path}:{passage.line} says "{passage.excerpt}".`

_related(passage, message) := {"path": passage.path, "line": passage.line, "message": message}
