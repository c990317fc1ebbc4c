# METADATA
# title: Path works on one machine only
# description: A committed file links into one person's home folder.
# custom:
#   severity: warning
#   precision: high
#   needs: [machine_paths]
#   evidence: [git-index]
#   params:
#     shared_users: [
#       admin, agent, alice, app, appuser, bob, circleci, claude, codespace, coder, default, deploy, dev, developer,
#       ec2-user, git, gitpod, jenkins, john, jovyan, linuxbrew, me, name, node, pi, public, runner, sandbox, shared,
#       site, someone, ubuntu, user, username, vagrant, vscode, www, you, yourname, yourusername]
package agy.policies["machine-path"]

import data.agy.lib
import data.agy.lib.repairs
import data.agy.lib.staleness

params := data.agy.params["machine-path"]

findings contains finding if {
	some facts in personal
	first := staleness.in_order(facts)[0]

	finding := object.union_n([staleness.placed(facts), lowered(facts), repairs.localize(staleness.in_order(facts)), {
		"measure": count(facts),
		"message": concat(" ", array.flatten([
			$`"{first.written}" is on one person's machine, so nobody else's agent can open it.`,
			[$`The file has {lib.plural(count(facts), "such path")}.` | count(facts) > 1],
		])),
		"hint": hint(first),
	}])
}

personal[fact.path] contains fact if {
	some fact in input.machine_paths
	user := lower(object.get(fact, "user", ""))
	not user in params.shared_users
	not regex.match(`[<>{}$%*\[…]|\.\.\.|^(your|my)[_-]|^x+$`, user)
	not illustration(fact)
}

# A path that leads to a file of this repository is no mere illustration.
illustration(fact) if {
	not fact.target
	some cue in fact.cues
	cue in {"example", "negated"}
}

# A home folder and then an ellipsis shows a form of path, and names no file.
illustration(fact) if regex.match(`(?i)[/\\](users|home)[/\\]+[^/\\]+[/\\]+(\.\.\.|…)$`, fact.written)

# A path under /home that leads to nothing of this repository may be a server's.
lowered(facts) := {} if {
	some fact in facts
	on_a_desk(fact)
	not fact.vendored
} else := {"severity": "note"}

on_a_desk(fact) if fact.target

on_a_desk(fact) if fact.file_url

on_a_desk(fact) if fact.form == "link"

on_a_desk(fact) if not startswith(fact.written, "/home/")

hint(fact) := "It leads to this very file, so delete the reference." if {
	fact.target == fact.path
} else := $`Name it by its place in the repository: "{fact.target}".` if {
	fact.target
} else := "Use a path within the repository, or move the line to your global rules."
