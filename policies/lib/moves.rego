# METADATA
# description: The "move" commands that hints print.
package agy.lib.moves

import data.agy.lib

# Only these hold text that can stand on its own in a project.
movable(file) if file.kind in {"instructions", "rule"}

command(path, move) := $`"agy-audit move {word(path)}:{move.line} --to {word(move.to)}{_through(move)}"`

_through(move) := $" --through {move.through}" if {
	move.through
} else := ""

# A path as one word of a shell's, which still expands its "~".
word(path) := path if {
	regex.match(`^(~$|(~/)?[\pL\pN_.@+/][-\pL\pN_.@+/]*$)`, path)
} else := $`~/{_quoted(trim_prefix(path, "~/"))}` if {
	startswith(path, "~/")
} else := _quoted($"./{path}") if {
	startswith(path, "-")
} else := _quoted(path)

_quoted(text) := $`'{replace(text, `'`, `'\''`)}'`

# Moves the end of a file, from the last of these breaks on, to a rule that loads on demand.
tail(file, breaks) := object.union(object.filter(last, {"line", "through"}), {"to": _aside(file)}) if {
	file.kind in {"instructions", "rule", "skill"}
	last := breaks[count(breaks) - 1]
}

# A file that a skill links to, or else the folder whose sessions load the file.
_aside(file) := regex.replace(file.path, `[^/]+$`, "more-details.md") if {
	file.kind == "skill"
} else := "~" if {
	file.scope == "global"
} else := folder if {
	folder := regex.find_all_string_submatch_n(`^([^./_][^/]*(?:/[^./_][^/]*)*)/`, file.path, 1)[0][1]
} else := "."

# Moves the section at section_line if most of it is on these lines, and else what holds the first of them.
passage(path, section_line, lines) := {"line": section_line} if {
	_is_about(_section(path, section_line), section_line, lines)
} else := {"line": min(lines), "through": min(lines)} if {
	_stands_alone(split(lib.files[path].text, "\n"), min(lines) - 1)
} else := {"line": min(lines)}

# The lines below a heading that are not blank. It is undefined if the section has subsections.
_section(path, heading) := [line | some line in array.slice(below, 0, end); trim_space(line) != ""] if {
	heading > 0
	all_lines := split(lib.files[path].text, "\n")
	below := array.concat(array.slice(all_lines, heading, count(all_lines)), ["# end"])
	end := min({i | some i, line in below; regex.match(`^#{1,6} `, line)})
	_level(below[end]) <= max([1, _level(all_lines[heading - 1])])
}

_level(line) := count(line) - count(trim_left(line, "#"))

_is_about(_, heading, lines) if heading in lines

_is_about(section, _, lines) if 2 * count(lines) > count(section)

# A sentence on a line of its own, in a paragraph of such lines.
_stands_alone(all_lines, i) if {
	regex.match(`^\pL.*[.!?]$`, all_lines[i])
	before := concat("", array.slice(all_lines, i - 1, i))
	regex.match(`^$|^#|[.!?]$`, before)
	some neighbour in [before, concat("", array.slice(all_lines, i + 1, i + 2))]
	regex.match(`^\pL`, neighbour)
}
