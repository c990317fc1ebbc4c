package agy.policies["global-scope-misuse_test"]

import data.agy.policies["global-scope-misuse"] as policy

_clue(facts) := object.union(
	{"path": "~/g.md", "line": 3, "excerpt": "It is Go", "kind": "statement", "section": "A", "section_line": 1},
	facts,
)

_proved := {"kind": "path", "excerpt": "ops/x.sh", "project": "~/billing"}

test_a_section_is_one_finding_on_its_first_line if {
	clues := [_clue({}), _clue(object.union(_proved, {"line": 10}))]
	[finding] := sort(policy.findings) with input as {"project_clues": clues}
	[finding.line, finding.related[0].line] == [3, 10]
	endswith(finding.message, `It says "It is Go". Its section has 1 more such line.`)
	finding.hint == "Move it to the rules of the project ~/billing."
}

test_a_cue_quiets_a_clue_only_while_it_is_listed if {
	doubted := {"doubted_clues": [_clue({"cues": ["example", "hedged"]})]}
	count(policy.findings) == 0 with input as doubted
	count(policy.findings) == 1 with input as doubted
		with data.agy.params["global-scope-misuse"].quiet_cues as ["tree"]
}

test_sections_are_apart if {
	count(policy.findings) == 2 with input as {"project_clues": [_clue({}), _clue({"line": 9, "section_line": 8})]}
}

test_proof_goes_before_wording_on_one_line if {
	[finding] := sort(policy.findings) with input as {"project_clues": [_clue({}), _clue(_proved)]}
	endswith(finding.message, `"ops/x.sh" exists only in the project ~/billing.`)
}

test_every_kind_has_words if {
	every kind in ["path", "script", "name", "source-path", "statement", "work-log"] {
		[finding] := sort(policy.findings) with input as {"project_clues": [_clue(object.union(_proved, {"kind": kind}))]}
		contains(finding.message, `"ops/x.sh"`)
	}
}

_proposed(days, reviewed) := {
	"project_clues": [_clue({"path": "p.md", "target": "~/g.md"})],
	"proposals": [{"path": "p.md", "age_days": days, "reviewed": reviewed}],
}

test_a_proposal_counts_while_it_is_current if {
	count(policy.findings) == 1 with input as _proposed(14, false)
	count(policy.findings) == 0 with input as _proposed(15, false)
	count(policy.findings) == 1 with input as _proposed(15, true)
}
