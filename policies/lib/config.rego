# METADATA
# description: What the policies on hooks, servers, permissions and subagents share.
package agy.lib.config

files := {[file.agent, file.path]: file | some file in input.config_files}

file_of(entry) := files[[entry.agent, entry.path]]

name(entry) := file_of(entry).agent_name

# The fields of a finding about an entry. The key tells it from others in the file.
about(entry, line, key, severity, [message, hint]) := {
	"path": entry.path,
	"line": line,
	"key": array.concat([entry.agent], key),
	"agents": [entry.agent],
	"severity": _cap(entry, severity),
	"message": message,
	"hint": hint,
}

# A fault in a downloaded plugin is its author's to mend.
_cap(entry, _) := "note" if {
	_is_downloaded(entry)
}

_cap(entry, severity) := severity if not _is_downloaded(entry)

_is_downloaded(entry) if regex.match(`^[~/].*/(plugins/cache|installed-plugins)/`, entry.path)

# The start of a long text, on one line.
short(text) := line if {
	line := regex.replace(trim_space(text), `\s+`, " ")
	count(line) <= 60
} else := $"{substring(regex.replace(trim_space(text), `\s+`, " "), 0, 59)}…"

quoted(texts) := [$`"{short(text)}"` | some text in texts]
