package agy.policies["skill-metadata_test"]

import data.agy.policies["skill-metadata"] as policy

skill(folder, fields) := {
	"path": $".agents/skills/{folder}/SKILL.md",
	"kind": "skill",
	"frontmatter": {"state": "valid", "fields": fields, "keys": [{"name": "name", "line": 2}]},
}

letters(total) := concat("", ["é" | some _ in numbers.range(1, total)])

faults(found) := {f.key | some f in found}

test_good_names if {
	every name in ["pdf", "pdf-2-text", "日本語", letters(64)] {
		count(policy.findings) == 0 with input.files as [skill(name, {"name": name})]
	}
}

test_bad_names_give_one_finding_each if {
	every name in ["PDF", "pdf_tools", "-pdf", "pdf-", "a--b", "two words", letters(65)] {
		found := policy.findings with input.files as [skill(name, {"name": name})]
		[f.line | some f in found] == [2]
	}
}

test_a_name_must_be_there_and_be_the_folders if {
	every fields in [{}, {"name": "other"}, {"name": ["pdf"]}] {
		faults(policy.findings) == {"name"} with input.files as [skill("pdf", fields)]
	}
}

test_a_link_may_supply_the_folder if {
	linked := object.union(skill("source", {"name": "pdf"}), {"aliases": [".claude/skills/pdf/SKILL.md"]})
	count(policy.findings) == 0 with input.files as [linked]
}

test_lengths_count_characters if {
	fitting := skill("pdf", {"name": "pdf", "description": letters(1024), "compatibility": letters(500)})
	count(policy.findings) == 0 with input.files as [fitting]

	long := skill("pdf", {"name": "pdf", "description": letters(1025), "compatibility": letters(501)})
	faults(policy.findings) == {"description", "compatibility"} with input.files as [long]
}

refused(others) := {"files": [file], "agents": [{"id": "a", "name": "Agent"}]} if {
	obstacle := {"cause": "metadata", "key": "name", "detail": "it has no name"}
	readings := array.concat([{"agent": "a", "activation": "never", "obstacle": obstacle}], others)
	file := object.union(skill("pdf", {"description": "Use it."}), {"readings": readings})
}

test_a_skill_that_no_agent_gets_is_an_error if {
	facts := refused([])
	[finding] := sort(policy.findings) with input as facts
	finding.message == "Agent will not load this skill: it has no name."
	not finding.severity
}

test_a_skill_that_another_agent_gets_is_a_warning if {
	facts := refused([{"agent": "b", "activation": "on-demand"}])
	[finding] := sort(policy.findings) with input as facts
	finding.severity == "warning"
}

test_other_policies_have_these if {
	unparsed := object.union(skill("pdf", {}), {"frontmatter": {"state": "invalid"}})
	flat := object.union(skill("pdf", {}), {"path": ".agents/skills/pdf.md"})
	count(policy.findings) == 0 with input.files as [unparsed, flat]
}
