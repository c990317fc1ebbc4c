package cleanup

import (
	"reflect"
	"slices"
	"testing"

	"agy-audit/policies"
	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

func fault(policy, path string) finding.Finding {
	return finding.Finding{Policy: policy, Severity: finding.Error, Place: finding.Place{Path: path}, Fingerprint: policy + " " + path}
}

// audit is a full scan of the repository "shop" that gave these findings.
func audit(findings ...finding.Finding) Audit {
	a := Audit{Path: "~/shop", Outcome: finding.Outcome{Active: findings}, Inventory: &facts.Inventory{
		Today:     "2026-07-01",
		Scopes:    []facts.Scope{facts.ScopeWorkspace, facts.ScopeGlobal, facts.ScopeHistory},
		Workspace: &facts.Workspace{Name: "shop", Start: "."},
	}}
	a.RepoPolicies = []string{"stale-path", "budget-exceeded", "secret-in-history", "scan-incomplete", "empty-file"}
	a.HomePolicies, a.Policies = a.RepoPolicies, must(policies.Builtin()).Policies()
	return a
}

func TestOnlyWhatWasLookedForIsFixed(t *testing.T) {
	stale, budget := fault("stale-path", "web/AGENTS.md"), fault("budget-exceeded", "AGENTS.md")
	secret, global := fault("secret-in-history", "~/chats/1.db"), fault("empty-file", "~/.gemini/GEMINI.md")
	stale.Agents = []string{"codex"}
	workspaceOnly := func(a *Audit) { a.Inventory.Scopes = []facts.Scope{facts.ScopeWorkspace} }
	for _, test := range []struct {
		name   string
		was    finding.Finding
		change func(*Audit)
		want   string
	}{
		{"gone", stale, func(*Audit) {}, "fixed"},
		{"gone from a conversation", secret, func(*Audit) {}, "fixed"},
		{"gone, in a narrower scope that holds it", stale, workspaceOnly, "fixed"},
		{"gone, in a moved project", stale, func(a *Audit) { a.Path = "~/code/shop" }, "fixed"},
		{"gone, for the agent asked for", stale, func(a *Audit) { a.Agents = []string{"codex"} }, "fixed"},
		{"gone, in the folder scanned", stale, func(a *Audit) { a.Inventory.Workspace.Start = "web" }, "fixed"},
		{"waived", stale, func(a *Audit) { a.Outcome.Hidden = []finding.Finding{stale} }, "hidden"},
		{"policy off", stale, func(a *Audit) { a.RepoPolicies = a.RepoPolicies[1:] }, "unchecked"},
		{"history not read", secret, workspaceOnly, "unchecked"},
		{"global files not read", global, workspaceOnly, "unchecked"},
		{"budget without the global files", budget, workspaceOnly, "unchecked"},
		{"another agent", stale, func(a *Audit) { a.Agents = []string{"claude"} }, "unchecked"},
		{"another folder", stale, func(a *Audit) { a.Inventory.Workspace.Start = "we" }, "unchecked"},
		{"another project", stale, func(a *Audit) { a.Name, a.Path = "blog", "~/blog" }, "unchecked"},
		{"excluded", stale, func(a *Audit) { a.RepoExclude = []string{"./web/"} }, "unchecked"},
		{"folder unreadable", stale, func(a *Audit) { a.Inventory.Gaps = []facts.Gap{{Path: "web"}} }, "unchecked"},
		{"conversation locked", secret, func(a *Audit) { a.Inventory.Gaps = []facts.Gap{{Path: secret.Path}} }, "unchecked"},
		{"file unreadable", stale, func(a *Audit) { a.Outcome.Active = []finding.Finding{fault("scan-incomplete", stale.Path)} }, "unchecked"},
		{"conversation too old to read", secret, func(a *Audit) { a.Inventory.HistoryTotals = &facts.HistoryTotals{Older: 1} }, "unchecked"},
		{"shallow clone", stale, func(a *Audit) { a.Inventory.MissingEvidence = []facts.MissingEvidence{{Kind: "shallow-clone"}} }, "unchecked"},
		{"gone, and other evidence is missing", stale, func(a *Audit) { a.Inventory.MissingEvidence = []facts.MissingEvidence{{Kind: "free-pages"}} }, "fixed"},
	} {
		later := audit()
		test.change(&later)
		now := Assemble(later)
		now.Compare(Assemble(audit(test.was)))
		got := map[string]int{"fixed": len(now.Changes.Fixed), "hidden": now.Changes.Hidden, "unchecked": now.Changes.Unchecked}
		if got[test.want] != 1 || got["fixed"]+got["hidden"]+got["unchecked"] != 1 {
			t.Errorf("%s: got %v, want %s", test.name, got, test.want)
		}
	}
}

func TestCompareMarksTheNewAndMeasuresBudgets(t *testing.T) {
	with := func(bytes int, findings ...finding.Finding) *Report {
		a := audit(findings...)
		a.Inventory.Contexts = []facts.Context{
			{Agent: "antigravity", Folder: ".", Bytes: bytes, BytesPerToken: 3},
			{Agent: "codex", Folder: ".", Bytes: 400, BytesPerToken: 4},
		}
		return Assemble(a)
	}
	kept, added := fault("stale-path", "a.md"), fault("stale-path", "b.md")
	now := with(900, kept, added)
	now.Compare(with(300, kept))
	want := &Changes{Since: "2026-07-01", New: 1, Fixed: []Finding{}, Budgets: []BudgetMove{{"shop", "antigravity", ".", 100, 300}}}
	if !reflect.DeepEqual(now.Changes, want) || now.Findings[0].New || !now.Findings[1].New {
		t.Errorf("got %+v and %+v", now.Changes, now.Findings)
	}
}

func TestMergedReportThatLacksAHomeFixesNothingInIt(t *testing.T) {
	secret := fault("secret-in-history", "~/chats/1.db")
	old := Merge([]Part{{Assemble(audit(secret)), "ann.json"}, {Assemble(audit()), "bo.json"}})
	now := Merge([]Part{{Assemble(audit()), "bo.json"}})
	if now.Compare(old); now.Changes.Unchecked != 1 || slices.ContainsFunc(now.Changes.Fixed, func(f Finding) bool { return f.Path == secret.Path }) {
		t.Errorf("got %+v", now.Changes)
	}
}
