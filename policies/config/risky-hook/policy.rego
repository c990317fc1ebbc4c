# METADATA
# title: Something runs a download, or newly runs by itself
# description: A hook or an MCP server runs what it fetches from the network. With --base, also each new command.
# custom:
#   severity: warning
#   precision: high
#   needs: [auto_runs.download, auto_runs.script.download, auto_runs.new]
#   action: review-automation
package agy.policies["risky-hook"]

import data.agy.lib.config

findings contains finding if {
	some run in input.auto_runs

	finding := object.union(place(run, [run.kind, run.name, download(run)]), {
		"message": $`{run.agent_name} runs whatever "{config.short(download(run))}" returns, {moment(run)}{via(run)}.`,
		"hint": "Keep a reviewed copy of the script, or a pinned version, and run that.",
	})
}

findings contains finding if {
	some run in input.auto_runs
	run.new
	not download(run)
	what := deed(run)

	finding := object.union(place(run, run.key), {
		"message": $"With this change {run.agent_name} {what} by itself, {moment(run)}.",
		"hint": "Read what it runs before you merge: everyone who opens the project with this agent gets it.",
	})
}

place(run, key) := {"path": run.path, "line": run.line, "key": [run.agent, key], "agents": [run.agent]}

download(run) := address if {
	address := run.download
} else := run.script.download

via(run) := $" (through {run.script.written})" if {
	not run.download
} else := ""

deed(run) := $`runs "{config.short(run.command)}"` if {
	run.command
} else := $`calls "{config.short(run.url)}"` if {
	run.url
}

moment(run) := $"on each {run.name}" if run.kind == "hook"

moment(run) := $`as the server "{run.name}"` if run.kind == "server"

moment(run) := $`for the setting "{run.name}"` if run.kind == "helper"
