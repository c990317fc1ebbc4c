package agy.policies["broken-path_test"]

import data.agy.policies["broken-path"] as policy

missing(n, changes) := object.union(
	{
		"path": "a.md", "line": n, "column": 1, "written": $"app/{n}.py", "name": $"app/{n}.py", "target": $"app/{n}.py",
		"form": "code", "cues": [], "is_file": true, "folder_exists": false, "existed": "never",
	},
	changes,
)

facts(paths, kind, others) := {
	"files": [{"path": "a.md", "kind": kind, "scope": "workspace"}],
	"missing_paths": paths,
	"path_counts": [{"path": "a.md", "found": others}],
}

test_fires_on_links_anchored_paths_and_former_paths if {
	every changes in [{"form": "link"}, {"anchor": "project"}, {"existed": "once"}] {
		count(policy.findings) == 1 with input as facts([missing(1, changes)], "rule", 0)
	}
}

anchored(changes) := facts([missing(1, object.union({"anchor": "project", "folder_exists": true}, changes))], "rule", 0)

test_a_warning_needs_more_than_absence if {
	every changes in [
		{"existed": "once"}, {"existed": "unknown"}, {"form": "link"}, {"near": "app/l.py"}, {"name": "app/run.sh"},
		{"namesake": "lib/tax_rates.py"}, {"layout": {"listed": 3, "found": 2}},
	] {
		[object.get(f, "severity", "") | some f in policy.findings] == [""] with input as anchored(changes)
	}
	every weaker in [
		{}, {"near": "app/1.ts"}, {"namesake": "lib/utils.py"}, {"layout": {"listed": 4, "found": 2}},
		{"form": "link", "header": true}, {"form": "link", "vendored": true},
	] {
		[f.severity | some f in policy.findings] == ["note"] with input as anchored(weaker)
	}
}

test_a_doubted_path_is_quiet_by_its_cue if {
	every cues, want in {["future"]: 0, ["created"]: 1} {
		doubted := {"doubted": {"missing_paths": [missing(1, {"form": "link", "cues": cues})]}}
		count(policy.findings) == want with input as object.union(facts([], "rule", 0), doubted)
	}
}

test_quiet_on_weak_signs if {
	every changes in [
		{},
		{"anchor": "project", "cues": ["example"]},
		{"anchor": "project", "name": "app/dist/a.js"},
		{"anchor": "project", "name": ".tool/state.json"},
		{"anchor": "project", "form": "argument"},
		{"anchor": "project", "existed": "when-written"},
	] {
		count(policy.findings) == 0 with input as facts([missing(1, changes)], "rule", 0)
	}
}

test_a_skill_answers_for_its_own_files if {
	count(policy.findings) == 0 with input as facts([missing(1, {"anchor": "project"})], "skill", 0)
	count(policy.findings) == 1 with input as facts([missing(1, {"anchor": "skill"})], "skill", 0)
}

test_a_pack_is_one_finding if {
	five := [missing(n, {}) | some n in numbers.range(1, 5)]
	[count(f.related) | some f in policy.findings] == [4] with input as facts(five, "rule", 3)
	count(policy.findings) == 0 with input as facts(five, "rule", 4)
	count(policy.findings) == 0 with input as facts(array.slice(five, 0, 4), "rule", 0)
}

test_a_bare_folder_needs_git_to_have_held_it_there if {
	folder := {
		"name": "retired/", "target": "retired", "is_file": false, "folder_exists": true,
		"layout": {"listed": 3, "found": 2},
	}
	every changes, want in {
		{"existed": "never"}: "note",
		{"existed": "once", "target": "plans/retired"}: "note",
		{"existed": "once"}: "warning",
		{"name": "plans/retired/", "target": "plans/retired"}: "note",
	} {
		listed := facts([missing(1, object.union(folder, changes))], "rule", 0)
		[object.get(f, "severity", "warning") | some f in policy.findings] == [want] with input as listed
	}
}

test_a_listed_bare_name_may_mean_another_file_than_git_held if {
	listed := {"name": "seed.py", "existed": "once", "folder_exists": true, "layout": {"listed": 3, "found": 2}}
	[f.severity | some f in policy.findings] == ["note"] with input as facts([missing(1, listed)], "rule", 0)
}
