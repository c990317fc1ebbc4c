package agy.policies["skill-shadowed_test"]

import data.agy.lib.loading_test as make
import data.agy.policies["skill-shadowed"] as policy

_with(loser, winner) := object.union(facts, {"files": array.concat(facts.files, [other])}) if {
	facts := make.one_file(loser, object.union(make.blocked("shadowed", {"instead": "b.md"}), {"name": "ship"}))
	other := object.union({"path": "b.md", "scope": "global", "text": "Push."}, winner)
}

test_names_the_winner if {
	facts := _with({}, {})
	[finding] := sort(policy.findings) with input as facts
	finding.related[0].path == "b.md"
	not finding.severity
}

test_a_project_may_replace_a_global_skill if {
	facts := _with({"scope": "global"}, {"scope": "workspace"})
	[finding] := sort(policy.findings) with input as facts
	finding.severity == "note"
}

test_a_copy_loses_nothing if {
	facts := _with({}, {"text": "Be brief."})
	count(policy.findings) == 0 with input as facts
}
