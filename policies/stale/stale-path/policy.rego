# METADATA
# title: Path is gone
# description: A file or folder was there when the line that names it was written, and is gone now.
# custom:
#   severity: error
#   precision: very-high
#   needs: [missing_paths, doubted.missing_paths, dead_globs]
#   evidence: [git-history]
package agy.policies["stale-path"]

import data.agy.lib
import data.agy.lib.staleness

findings contains finding if {
	some fact in input.missing_paths
	staleness.proven(fact)
	not staleness.excused(fact)
	not expected_absent(fact)
	join := staleness.joined(fact, "is gone too")

	finding := object.union_n([staleness.with_entries(fact), lowered(fact), fix(fact), join, {
		"key": key(fact),
		"message": concat(" ", array.flatten([
			$`The agent will look for "{staleness.shown(fact)}", which is gone.`,
			staleness.evidence(fact, staleness.fate(fact)),
			["The line may mean another file of that name." | staleness.beside_the_point(fact); not fact.header],
		])),
		"hint": hint(fact),
	}])
}

findings contains finding if {
	some fact in input.dead_globs
	not fact.key # unmatched-glob reports a rule's own
	not staleness.excused(fact)
	not fact.logged

	finding := object.union_n([lib.span(fact), staleness.glob_remedy([fact]), {
		"path": fact.path,
		"key": fact.written,
		"severity": pattern_severity(fact),
		"join": {"kind": "stale", "also": $`"{fact.written}" matches nothing either.`},
		"message": $`The agent will look for "{fact.written}", which matches nothing now. {staleness.glob_evidence(fact)}`,
	}])
}

# A sample's import has a key of its own, so that it shifts no fingerprint of a line that names the same path.
key(fact) := $"import {fact.name}" if {
	fact.form == "fenced"
} else := fact.name

# A folder of drafts or reports is often empty, and a pattern that starts with "*" speaks of a kind of file.
pattern_severity(fact) := "warning" if {
	fact.existed == "when-written"
	fact.rename
	not fact.rename.archived
	regex.match(`^[^*]+/`, fact.written)
	not "created" in fact.cues
	not "destination" in fact.cues
} else := "note"

# What the agent or a tool writes comes and goes. But "@" asks for a file to be read, and nobody renames an output.
may_be_output(fact) if {
	fact.form != "mention"
	not fact.rename.replacement
}

expected_absent(fact) if {
	may_be_output(fact)
	"created" in fact.cues
	fact.is_file
}

expected_absent(fact) if {
	may_be_output(fact)
	"destination" in fact.cues
	regex.match(`\.(csv|html|jsonl?|md|txt|ya?ml)$`, fact.name)
}

expected_absent(fact) if {
	regex.match(`(^|/)(build|dist|logs?|out|outputs?|reports?|temp|tmp)/?$`, fact.name)
	some cue in fact.cues
	cue in {"created", "destination"}
}

# A bare name given as an example shows a way of naming.
expected_absent(fact) if {
	"example" in fact.cues
	fact.form != "link"
	not contains(trim(fact.name, "./"), "/")
}

# A bare name in a vendored skill is that of any project's file.
expected_absent(fact) if {
	fact.vendored
	staleness.beside_the_point(fact)
	not contains(trim(fact.name, "./"), "/")
}

# An example stays useful when its file is gone, and a file's date proves less than a commit.
lowered(fact) := {"severity": "note"} if {
	staleness.beside_the_point(fact)
} else := {"severity": "note"} if {
	is_own_title(fact)
} else := {"severity": "note"} if {
	is_one_choice(fact)
} else := {"severity": "note"} if {
	may_show_naming(fact)
} else := {"severity": "note"} if {
	fact.general
	fact.form == "tree"
	not startswith(fact.target, trim_suffix(fact.path, "SKILL.md"))
} else := {} if {
	lib.always_on(lib.files[fact.path])
	fact.existed == "when-written"
	not "example" in fact.cues
} else := {"severity": "warning"}

# A renamed file often keeps its old name as its title, which sends the agent nowhere.
is_own_title(fact) if {
	fact.rename.self
	startswith(lib.line_of(fact), "# ")
}

# A skill that says "in src/ or app/" covers the layouts of several projects.
is_one_choice(fact) if {
	staleness.portable(fact)
	line := regex.replace(lib.line_of(fact), `[\x60*]`, "")
	some choice in regex.find_all_string_submatch_n(`(\S*/\S*) or (\S*/[^\s,;)]*)`, line, -1)
	some side in array.slice(choice, 1, 3)
	trim(side, "(.") == trim(fact.written, ".")
}

# In any language, bare names in brackets are as often examples as a list of what is there.
may_show_naming(fact) if {
	fact.bracketed
	not contains(fact.name, "/")
}

fixable(fact) if {
	fact.rename.replacement
	not staleness.beside_the_point(fact)
	not has_rival(fact)
}

# Git follows the content to a new name, while another file bears the old one. The line may mean either.
has_rival(fact) if {
	fact.namesake != fact.rename.to
	not endswith($"/{fact.rename.to}", regex.replace($"/{fact.target}", `^.*/`, "/"))
}

fix(fact) := {"fix": object.union(
	{
		"description": $`replace "{fact.written}" with "{fact.rename.replacement}"`,
		"line": fact.line,
		"column": fact.column,
		"old": fact.written,
		"new": fact.rename.replacement,
	},
	object.get(fact.rename, "labelled", {}),
)} if {
	fixable(fact)
} else := {}

hint(fact) := $`Write "{alias}{fact.rename.replacement}" instead; "agy-audit fix" does that.` if {
	fixable(fact)
	alias := concat("", ["@" | fact.alias])
} else := $`Name "{fact.rename.to}" or "{fact.namesake}", whichever the line means.` if {
	fact.rename.replacement
	has_rival(fact)
} else := known if {
	known := staleness.successor_hint(fact)
} else := "Name the path that took its place, or delete the line."
