package cleanup

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

func actionOfKind(r *Report, kind ActionKind) Action {
	if i := slices.IndexFunc(r.Actions, func(a Action) bool { return a.Kind == kind }); i >= 0 {
		return r.Actions[i]
	}
	return Action{}
}

// Whatever the repositories are called, none loses a finding or a secret to
// another, the home folder counts once, and the result opens again.
func TestMergeKeepsRepositoriesApart(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // The test must repeat.
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range 200 {
		parts := make([]Part, 1+random.IntN(6))
		for i := range parts {
			secret := fault("secret-in-memory", "AGENTS.md")
			secret.Story = secret.Fingerprint
			old := fault("old-conversation", "~/chats/1.db")
			old.Key = "1"
			a := audit(secret, fault("missing-trigger", "rule.md"), old)
			a.Name, a.Path = pick("app", "web", "app 2", "app (0.json)"), pick("", "~/a", "~/b")
			a.Inventory.Secrets = []facts.Secret{{Story: secret.Story, Fingerprint: secret.Story, Path: secret.Path}}
			a.Inventory.Conversations = []facts.Conversation{{ID: "1", Path: "~/chats/1.db", Bytes: 100}}
			parts[i] = Part{Assemble(a), fmt.Sprintf("%d.json", i)}
		}
		r, n := Merge(parts), len(parts)
		got := []int{len(r.Repositories), len(r.Secrets), actionOfKind(r, RotateKeys).Count, actionOfKind(r, LoadRules).Count, len(r.Findings), int(actionOfKind(r, FreeDisk).Bytes)}
		if want := []int{n, n, n, n, 2*n + 1, 100}; !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v, in %+v", got, want, r.Repositories)
		}
		again, err := decode(must(json.Marshal(r)))
		if err != nil {
			t.Fatal(err)
		}
		if r.Compare(again); r.Changes.New+len(r.Changes.Fixed)+r.Changes.Unchecked != 0 {
			t.Fatalf("it differs from itself: %+v in %+v", r.Changes, r.Repositories)
		}
	}
}

func TestOneSecretInTwoProjectsIsOneTrail(t *testing.T) {
	in := func(name string) Part {
		f := fault("secret-in-memory", "AGENTS.md")
		f.Story = name // the project had it first, so each scan names the story otherwise
		a := audit(f)
		a.Name, a.Path = name, ""
		a.Inventory.Secrets = []facts.Secret{
			{Story: name, Fingerprint: name, Holder: facts.HolderMemory, Path: "AGENTS.md"},
			{Story: name, Fingerprint: "chat", Holder: facts.HolderConversation, Path: "~/chats/1.db", Step: new(3)},
		}
		return Part{Report: Assemble(a)}
	}
	r := Merge([]Part{in("shop"), in("blog")})
	if len(r.Secrets) != 1 || len(r.Secrets[0].Trail) != 3 || actionOfKind(r, RotateKeys).Count != 1 {
		t.Errorf("got %+v and %+v", r.Secrets, r.Actions)
	}
}

func TestDiskToFreeCountsEachRemovableConversationOnce(t *testing.T) {
	a := audit()
	add := func(c facts.Conversation, policies ...string) {
		c.HowToRemove = "delete it"
		a.Inventory.Conversations = append(a.Inventory.Conversations, c)
		for _, policy := range policies {
			f := fault(policy, c.Path)
			f.Key = c.ID
			a.Outcome.Active = append(a.Outcome.Active, f)
		}
	}
	add(facts.Conversation{ID: "a", Path: "~/a", Bytes: 1}, "old-conversation", "orphaned-conversation", "duplicate-conversation")
	add(facts.Conversation{ID: "b", Path: "~/b", Bytes: 2, Pinned: true}, "old-conversation")
	add(facts.Conversation{ID: "c", Path: "~/c", Bytes: 4, HoldsWorktree: true}, "old-conversation")
	add(facts.Conversation{ID: "d", Path: "~/d", Bytes: 8, IsBase: true}, "old-conversation")
	add(facts.Conversation{ID: "e", Path: "~/e", Bytes: 16}, "untitled-conversation")
	add(facts.Conversation{ID: "f1", Path: "~/shared", Bytes: 32}, "empty-conversation")
	add(facts.Conversation{ID: "f", Path: "~/shared", Bytes: 64})
	add(facts.Conversation{ID: "g", Path: "~/g", Bytes: 128, Relation: facts.RelationFork}, "duplicate-conversation")
	add(facts.Conversation{ID: "h", Path: "~/h", Bytes: 256, Relation: facts.RelationFork, CopyOf: "~/g"}, "duplicate-conversation")
	r := Assemble(a)
	if got := actionOfKind(r, FreeDisk); got.Count != 3 || got.Bytes != 1+32+256 || got.First[0].Message != `"h" is a copy.` {
		t.Errorf("got %+v", got)
	}
	for _, c := range r.Conversations {
		if c.Keep != "" && c.HowToRemove != "" {
			t.Errorf("it says how to remove %s, which must stay", c.ID)
		}
	}
}

func TestOneFaultInManyFilesDoesNotFillAnAction(t *testing.T) {
	a := audit(fault("file-truncated", "long.md"))
	for _, name := range "abcdef" {
		a.Outcome.Active = append(a.Outcome.Active, fault("missing-trigger", string(name)))
	}
	var paths []string
	for _, task := range actionOfKind(Assemble(a), LoadRules).First {
		paths = append(paths, task.Path)
	}
	if want := []string{"a", "long.md", "b", "c", "d"}; !slices.Equal(paths, want) {
		t.Errorf("got %q, want %q", paths, want)
	}
}

func TestTokensToWinAreNotCountedTwice(t *testing.T) {
	repeat := fault("duplicate-text", "AGENTS.md")
	repeat.Measure = 900
	for _, test := range []struct {
		findings    []finding.Finding
		bytes, want int
	}{
		{[]finding.Finding{repeat}, 1000, 300},
		{[]finding.Finding{repeat, fault("budget-exceeded", "a.md")}, 60_300, 300},
		{[]finding.Finding{repeat, fault("budget-exceeded", "a.md")}, 66_000, 2000},
		{[]finding.Finding{repeat}, 66_000, 300}, // the excess is waived
	} {
		a := audit(test.findings...)
		for _, folder := range []string{".", "web"} {
			budget := &facts.Budget{Bytes: test.bytes, LimitBytes: 60_000}
			a.Inventory.Contexts = append(a.Inventory.Contexts, facts.Context{Folder: folder, BytesPerToken: 3, Budget: budget})
		}
		if got := actionOfKind(Assemble(a), SaveTokens).Tokens; got != test.want {
			t.Errorf("%d bytes: got %d tokens, want %d", test.bytes, got, test.want)
		}
	}
}

func TestNothingToFreeIsNoAction(t *testing.T) {
	old := fault("old-conversation", "~/index")
	old.Key = "1"
	a := audit(old)
	a.Inventory.Conversations = []facts.Conversation{{ID: "1", Path: "~/index"}}
	if r := Assemble(a); len(r.Actions) > 0 || !r.Conversations[0].Removable {
		t.Errorf("got %+v and %+v", r.Actions, r.Conversations)
	}
}

func TestMergedPartsKeepTheirDates(t *testing.T) {
	on := func(name, date string) Part {
		a := audit()
		a.Name, a.Path, a.Inventory.Today = name, "", date
		return Part{Assemble(a), name + ".json"}
	}
	dates := func(r *Report) (all []string) {
		for _, c := range r.Coverages() {
			all = append(all, fmt.Sprint(c.Date, " ", c.Old))
		}
		return all
	}
	r := Merge([]Part{on("a", "2026-06-23"), on("b", "2026-06-24"), on("c", "2026-07-01")})
	if got, want := dates(r), []string{"2026-06-23 true", "2026-06-23 true", "2026-06-24 false", "2026-07-01 false"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	r = Merge([]Part{{must(decode(must(json.Marshal(r)))), "team.json"}, on("d", "2026-07-02")})
	if got, want := dates(r)[2:], []string{"2026-06-24 true", "2026-07-01 false", "2026-07-02 false"}; !slices.Equal(got, want) {
		t.Errorf("merged again: got %q, want %q", got, want)
	}
}
