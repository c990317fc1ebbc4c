# METADATA
# title: Global text is about one project
# description: Global text, or a proposal aimed at global scope, is about one project.
# custom:
#   severity: warning
#   precision: high
#   needs: [project_clues, doubted_clues, proposals]
#   params:
#     days: 14
#     quiet_cues: [
#       destination, every-project, example, framework, hedged, negated, personal, placeholder, pointer, tree]
package agy.policies["global-scope-misuse"]

import data.agy.lib
import data.agy.lib.moves
import data.agy.lib.proposals

findings contains object.union(finding, _remedy(first, projects, others | {first.line})) if {
	some section in _sections
	clues := [clue | some [_, clue] in section]
	first := _firm(clues)[0]
	projects := {clue.project | some clue in clues}
	others := {clue.line | some clue in clues} - {first.line}

	finding := {
		"path": first.path,
		"line": first.line,
		"key": first.section,
		"severity": _severity(first),
		"message": $"{_consequence(first)} {_evidence(_plainest(_firm(clues)))}{_more(count(others))}",
		"hint": _hint(first, projects),
		"related": [{"path": first.path, "line": line, "message": _line_evidence(clues, line)} | some line in others],
		"measure": count({clue.line | some clue in _firm(clues)}),
	}
}

# Each section's clues, in the order of the file.
_sections[[clue.path, clue.section_line]] contains [[clue.line, i], clue] if {
	some i, clue in _clues
	_is_current(clue)
}

_clues := array.concat([clue | some clue in input.project_clues], [clue |
	some clue in input.doubted_clues
	not _is_quiet(clue)
])

_is_quiet(clue) if {
	some cue in clue.cues
	cue in data.agy.params["global-scope-misuse"].quiet_cues
}

# A weak sign leads only where its section has no other.
_firm(clues) := firm if {
	firm := [clue | some clue in clues; not _is_weak(clue)]
	firm != []
} else := clues

_is_weak(clue) if "weak" in clue.cues

_severity(clue) := "note" if {
	_is_weak(clue)
} else := "warning"

_is_current(clue) if not clue.target

_is_current(clue) if {
	clue.target
	proposals.is_current(proposals.by_path[clue.path], data.agy.params["global-scope-misuse"].days)
}

# Of the first line's clues, one that names a project says most.
_plainest(clues) := array.concat([clue | some clue in clues; clue.line == clues[0].line; clue.project], clues)[0]

_line_evidence(clues, line) := _evidence(_plainest([clue | some clue in clues; clue.line == line]))

_consequence(clue) := $"This {_verbs[_severity(clue)]} about one project, but {clue.target} reaches every project." if {
	clue.target
} else := $"This {_verbs[_severity(clue)]} about one project, but the agent reads it in every project."

_verbs := {"warning": "is", "note": "may be"}

_evidence(clue) := $`"{clue.excerpt}" exists only in the project {clue.project}.` if clue.kind == "path"

_evidence(clue) := $`"{clue.excerpt}" is defined only in the project {clue.project}.` if {
	clue.kind in {"script", "identifier"}
}

_evidence(clue) := $`"{clue.excerpt}" is named after your project {clue.project}.` if clue.kind == "part-of-name"

_evidence(clue) := $`It stands under "{clue.excerpt}".` if clue.kind == "subsection"

_evidence(clue) := $`It names "{clue.excerpt}".` if clue.kind in {"local-path", "relative-path", "saved-detail"}

_evidence(clue) := $`It names "{clue.excerpt}", in a folder that other lines name too.` if clue.kind == "own-folder"

_evidence(clue) := $`"{clue.excerpt}" is your project {clue.project}.` if clue.kind == "name"

_evidence(clue) := $`It names the source file "{clue.excerpt}".` if clue.kind == "source-path"

_evidence(clue) := $`It says "{clue.excerpt}".` if clue.kind in {"statement", "mention"}

_evidence(clue) := $`It logs past work: "{clue.excerpt}".` if clue.kind == "work-log"

_more(0) := ""

_more(n) := $` Its section has {lib.plural(n, "more such line")}.` if n > 0

_remedy(clue, projects, lines) := _move_to(clue, moves.passage(clue.path, clue.section_line, lines), projects) if {
	not clue.target
	moves.movable(lib.files[clue.path])
} else := {}

_move_to(clue, passage, projects) := {"move": move, "hint": $"Move it to {_home(projects)}: {command}."} if {
	move := object.union(passage, {"to": min(projects)})
	command := moves.command(clue.path, move)
} else := {"hint": $"Move it to {_home(projects)}: there, run {command}."} if {
	command := moves.command(clue.path, object.union(passage, {"to": "."}))
}

_hint(clue, projects) := $"Before you approve, ask the agent to save it in {_home(projects)}." if {
	clue.target
} else := $"Move it to {_home(projects)}."

_home(projects) := "the rules of the project that it is about" if count(projects) == 0

_home(projects) := $`the rules of the project {lib.series(sort(projects), "or")}` if count(projects) > 0
