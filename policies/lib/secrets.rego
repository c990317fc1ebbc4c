# METADATA
# description: The story of a secret, as the secret policies tell it.
package agy.lib.secrets

import data.agy.lib

# Read this whole: OPA would go through all places again for each key that is looked up.
_positions[place.story] contains i if some i, place in input.secrets

# A trail is the places of one value, in time order.
# regal ignore:pointless-reassignment
_trails := [[input.secrets[i] | some i in indexes] | some indexes in by_story] if by_story := _positions

# The trails that pass through one kind of holder.
trails(holder) := [trail | some trail in _trails; holder in {place.holder | some place in trail}]

# The first place of a value in each file of one kind of holder.
first_in_each_file(trail, holder) := {backwards[i] | some i in by_path} if {
	backwards := array.reverse(trail)
	by_path := object.union_n([{place.path: i} | some i, place in backwards; place.holder == holder])
}

# What every finding of a secret has, placed at one of its places.
finding(place, trail) := object.union(location(place), {
	"fingerprint": place.fingerprint,
	"story": place.story,
	"dismissed": place.dismissed,
	"rank": rank(trail),
	"related": _related(place, trail),
})

_related(place, trail) := [_stop(other, "").related | some other in trail; other.fingerprint != place.fingerprint] if {
	count(trail) <= 3
} else := [other.related | some other in _listed(trail); other.fingerprint != place.fingerprint]

# Each of a thousand files that hold one key has a finding, which must not list all the others.
_listed(trail) := [_stop(place, "") | some place in trail] if {
	count(trail) <= 250
} else := array.concat(
	[_stop(place, "") | some place in array.slice(trail, 0, 19)],
	[_stop(last, $" (the last of {count(trail) - 19} further places)") | last := trail[count(trail) - 1]],
)

_stop(place, remark) := {
	"fingerprint": place.fingerprint,
	"related": object.union(location(place), {"message": $"{event(place)}{remark}"}),
}

# The line of an old commit may hold something else today.
location(place) := {"path": place.path} if {
	place.holder == "commit"
} else := object.filter(place, {"path", "line", "column", "end_column", "step"})

# Providers' keys come before guesses, and this repository before other projects.
rank(trail) := (2 * to_number(trail[0].generic)) + to_number(elsewhere(trail))

elsewhere(trail) := false if {
	some place in trail
	here(place)
} else := true

here(place) if place.scope == "workspace"

here(place) if place.chat.here

# A guess is no more than a warning.
lowered(true) := {"severity": "warning"}

lowered(false) := {}

# What gives no access is no more than a note, wherever it lies.
lowered_by(trail, doubtful) := {"severity": "note"} if {
	harmless(trail[0])
} else := lowered(doubtful)

harmless(place) := "It has expired, so there is nothing to rotate." if {
	place.expired
} else := "Such a key is public by design, so there is nothing to rotate." if {
	place.public
}

# "GitHub token (ghp_…, 40 characters, GH_TOKEN)": enough to tell it from others, and no more.
label(place) := $"{place.name} ({concat(", ", marks)})" if {
	marks := array.flatten([
		[$"{prefix}…" | prefix := place.prefix],
		[$"{length} characters" | length := place.length],
		[variable | variable := place.variable],
		[$"for {user}" | some key in ["command", "host"]; user := place[key]],
		[$"in {encoding}" | encoding := place.encoding],
	])
	marks != []
} else := place.name

# "A GitHub token (…)", to start a sentence.
subject(place) := $"An {label(place)}" if {
	regex.match(`^(?:[AEIOaeio]|npm|xAI)`, place.name)
} else := $"A {label(place)}"

# A hint: what to do about the value, then the remedy for this place.
advice(place, remedy) := harmless(place) if {
	not place.dismissed
} else := $"{rotate(place)} {remedy}"

rotate(place) := "You have dismissed it." if {
	place.dismissed
} else := $`Rotate it first, if it is real. Then run "{dismiss(place)} rotated" (or "false").` if {
	place.generic
} else := $`Rotate it first. Then run "{dismiss(place)} rotated".`

dismiss(place) := $"agy-audit dismiss {place.fingerprint} --reason"

# One line of a trail.
event(place) := concat("", array.flatten([
	[$"{date}: " | date := place.date],
	deed(place),
	[$" (and {lib.plural(more, "more place")} in this file)" | more := place.more],
	[$" (and in {lib.plural(files, "more history file")}, not listed)" | files := place.unlisted_files],
]))

deed(place) := $"{origin(place.chat)} {conversation(place.chat)}" if place.holder == "conversation"

deed(place) := "written into a proposal" if place.holder == "proposal"

deed(place) := $"saved in {file_kind(place.path)}" if place.holder == "memory"

deed(place) := "saved in an agent's settings" if place.holder == "config"

deed(place) := $"committed in {place.commit.id}, {reach(place.commit)}" if place.holder == "commit"

origin(chat) := object.get(
	{
		"typed": "typed in", "tool-output": "printed by a tool in",
		"model": "written by the model in", "system": "added by the agent to",
	},
	object.get(chat, "author", ""),
	"saved in",
)

conversation(chat) := $`"{chat.title}"` if {
	chat.title
} else := "a conversation" if {
	chat.id
} else := "an agent's history"

reach(commit) := $"which is on the remote branch {commit.remote}" if {
	commit.remote
} else := "which is on no remote branch"

file_kind(path) := object.get(
	{
		"instructions": "an instruction file", "rule": "a rule", "skill": "a skill", "workflow": "a workflow",
		"include": "an included file", "resource": "a skill's file", "knowledge": "a knowledge item",
		"auto-memory": "an auto memory", "preferences": "saved preferences",
	},
	object.get(lib.files, [path, "kind"], ""),
	"a memory file",
)

# The sentence on git for a file that holds a secret now, or nothing.
in_git(trail) := $" It is in commit {commit.id}, {reach(commit)}." if {
	commit := worst_commit(trail).commit
} else := ""

# A commit that has left this machine, or else the first.
worst_commit(trail) := array.concat(
	[place | some place in trail; place.commit.remote],
	[place | some place in trail; place.holder == "commit"],
)[0]
