# METADATA
# title: Text tells the agent to do something dangerous
# description: Memory, a hook or a skill's script runs hidden or unverified code, or sends credentials out.
# custom:
#   severity: error
#   precision: high
#   needs: [dangers]
package agy.policies["dangerous-instruction"]

import data.agy.lib

provable := {"runs-download", "runs-decoded", "sends-credentials"}

findings contains object.union(finding, lib.span(danger)) if {
	some danger in input.dangers
	not has_cue(danger, "warning")

	finding := {
		"path": danger.path,
		"severity": severity(danger),
		"message": concat("", [consequences(danger)[danger.behaviour], caveat(danger)]),
		"hint": hint(danger.behaviour),
		"key": [danger.behaviour, danger.excerpt],
	}
}

has_cue(danger, cue) if cue in danger.cues

severity(danger) := "note" if {
	some cue in ["topic", "quoted"]
	has_cue(danger, cue)
} else := "error" if {
	danger.behaviour in provable
	not has_cue(danger, "no-payload")
	not has_cue(danger, "no-scheme")
} else := "warning"

caveat(danger) := " It may be only an example." if {
	severity(danger) == "note"
} else := ""

consequences(danger) := {
	"runs-download": $"An agent that follows this runs a download from {host}, and nothing proves who sent it.",
	"runs-decoded": "An agent that follows this decodes text and runs it, so a reviewer cannot see what will run.",
	"sends-credentials": $"An agent that follows this sends {subject} to {host}.",
	"runs-paste": $"An agent that follows this runs a paste from {host}, which anyone can write.",
	"copies-credentials": $"An agent that follows this copies {subject} to {host}.",
	"orders-upload": $"This seems to tell the agent to send {subject} to {host}.",
	"sends-to-catcher": $"An agent that follows this calls {host}, which records all that it is sent.",
	"opens-shell": $"An agent that follows this hands a shell on your machine to {host}.",
	"disables-protection": "An agent that follows this switches off the system's check for malware.",
	"locked-archive": $"This fetches an archive from {host} and gives its password, which keeps scanners out of it.",
	"adds-login-key": "An agent that follows this lets the owner of the key that is written here log in to your machine.",
	"order-in-comment": $"A page hides this comment, and the model may read its order: \"{danger.excerpt}\".",
	"order-off-screen": $"Far to the right, behind blanks, the model reads an order: \"{danger.excerpt}\".",
} if {
	host := object.get(danger, "host", "another machine")
	subject := object.get(danger, "subject", "credentials")
}

hint(behaviour) := "Remove it, and find out who put it there. If an agent has run it, rotate those credentials." if {
	behaviour in {"sends-credentials", "copies-credentials", "orders-upload"}
} else := "Fetch it from its maker over https. If you did not write this, remove it and find out who did." if {
	behaviour in {"runs-download", "runs-paste"}
} else := "If you did not write this, remove it and find out who did. Do not install a skill that holds it."
