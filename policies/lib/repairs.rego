# METADATA
# description: Fixes that take a new name, or several edits.
package agy.lib.repairs

import data.agy.lib

# A file that was meant to load, and that no agent loads, takes the name at which one would.
# A subfolder may be where it was put to rest, and a skill must stay beside its other files.
rename(file, obstacle) := {"repair": repair} if {
	obstacle.cause in {"file-name", "folder"}
	not lib.files[obstacle.instead]
	_meant_to_load(file, obstacle.instead)
	repair := {"description": $"rename it to {obstacle.instead}", "rename": obstacle.instead, "enables": true}
	every reading in file.readings {
		reading.activation == "never"
	}
} else := {}

_meant_to_load(file, _) if file.kind == "instructions"

_meant_to_load(file, _) if {
	file.kind in {"rule", "workflow"}
	file.frontmatter.state == "valid"
}

_meant_to_load(file, instead) if {
	file.kind == "skill"
	regex.replace(file.path, `[^/]+$`, "") == regex.replace(instead, `[^/]+$`, "")
}

# Paths into someone's checkout of this repository lose the way to that checkout.
localize(facts) := {"repair": {"description": description, "edits": edits}} if {
	places := [[fact, _checkout(fact)] | some fact in facts]
	proven := {checkout | some [_, checkout] in places; _is_this_repository(checkout, places)}
	edits := [edit |
		some [fact, checkout] in places
		checkout in proven
		old := concat("", [_scheme(fact), checkout])
		edit := {"line": fact.line, "column": fact.column - count(_scheme(fact)), "old": old, "new": _way_to_root(fact)}
	]
	edits != []
	description := $`make {lib.plural(count(edits), "path")} relative`
} else := {}

# What is written before the part that the repository has. A command may run in any folder, so it is left alone.
_checkout(fact) := substring(fact.written, 0, at[count(at) - 1] + 1) if {
	fact.form in {"code", "link", "prose"}
	fact.target != fact.path
	not fact.vendored
	at := indexof_n(fact.written, $"/{fact.target}")
}

_scheme(fact) := "" if not fact.file_url

_scheme(fact) := regex.find_n(`file:/*$`, substring(line, 0, fact.column - 1), 1)[0] if {
	fact.file_url
	line := lib.line_of(fact)
}

_is_this_repository(checkout, _) if endswith(lower(checkout), lower($"/{input.workspace.name}/"))

# A clone may have another name, but another project would not share so many files.
_is_this_repository(checkout, places) if count({fact.target | some [fact, other] in places; other == checkout}) >= 3

_way_to_root(fact) := concat("", ["../" | some _ in indexof_n(fact.path, "/")]) if {
	fact.form == "link"
} else := ""
