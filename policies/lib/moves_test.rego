package agy.lib.moves_test

import data.agy.lib.moves

test_a_path_is_one_word_to_a_shell if {
	moves.command("~/it's.md", {"line": 2, "to": "$(x) y"}) == `"agy-audit move ~/'it'\''s.md':2 --to '$(x) y'"`
	moves.command("-a.md", {"line": 2, "to": "~", "through": 9}) == `"agy-audit move './-a.md':2 --to ~ --through 9"`
}

test_a_tail_stays_with_the_folder_that_loads_it if {
	every path, to in {"AGENTS.md": ".", ".agents/rules/a.md": ".", "web/app/.agents/rules/a.md": "web/app"} {
		moves.tail({"path": path, "kind": "rule"}, [{"line": 2}, {"line": 5, "bytes": 9}]) == {"line": 5, "to": to}
	}
}

_file(text) := {"files": [{"path": "g.md", "text": text}]}

test_a_section_goes_only_if_most_of_it_must if {
	moves.passage("g.md", 1, {2, 3}) == {"line": 1} with input as _file("## Shop\n- a\n- b\n- c\n## Next")
	moves.passage("g.md", 1, {3}) == {"line": 3} with input as _file("## Tips\n- a\n- b\n- c\n## Next")
	moves.passage("g.md", 1, {2}) == {"line": 2} with input as _file("# All\n- a\n## Below\n- b")
}

test_a_sentence_leaves_its_neighbours if {
	moves.passage("g.md", 0, {2}) == {"line": 2, "through": 2} with input as _file("Be brief.\nThe shop uses Go.")
	moves.passage("g.md", 0, {2}) == {"line": 2} with input as _file("Be brief when\nthe shop uses Go.")
}
