package policies

import (
	"slices"
	"strings"
	"testing"

	"github.com/open-policy-agent/opa/v1/ast"

	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

func TestFormsAreFilledIn(t *testing.T) {
	const clean = `If you no longer need it, run "agy-audit clean c1", which keeps it in a trash. Or press F4.`
	const byHand = "If you no longer need it, press F4."
	catalog, err := Builtin()
	if err != nil {
		t.Fatal(err)
	}
	for name, test := range map[string]struct {
		given         facts.Conversation
		subject, hint string
	}{
		"title":              {facts.Conversation{ID: "c1", Title: "Fix billing", Label: "Why", Bytes: 9}, `"Fix billing"`, clean},
		"label":              {facts.Conversation{ID: "c1", Label: "Why", Bytes: 9}, `The conversation "Why"`, clean},
		"neither":            {facts.Conversation{ID: "c1", Bytes: 9}, "Conversation c1", clean},
		"a blank in a title": {facts.Conversation{ID: "c1", Title: "{id} }{", Bytes: 9}, `"{id} }{"`, clean},
		"not UTF-8":          {facts.Conversation{ID: "c1", Title: "a\xff", Bytes: 9}, "\"a\uFFFD\"", clean},
		"no files":           {facts.Conversation{ID: "c1"}, "Conversation c1", byHand},
		"an ID like a flag":  {facts.Conversation{ID: "-c1", Bytes: 9}, "Conversation -c1", byHand},
		"an ID like code":    {facts.Conversation{ID: "c;rm x", Bytes: 9}, "Conversation c;rm x", byHand},
	} {
		t.Run(name, func(t *testing.T) {
			c := test.given
			c.Agent, c.Path, c.AgeDays, c.HowToRemove = "codex", "~/c1.db", new(120), "press F4"
			inventory := &facts.Inventory{History: facts.History{Conversations: []facts.Conversation{{ID: "young", AgeDays: new(1)}, c}}}
			found, err := catalog.Evaluate(t.Context(), inventory, Options{Skip: func(p finding.Policy) bool { return p.ID != "old-conversation" }})
			if err != nil || len(found) != 1 {
				t.Fatalf("got %v, %v", found, err)
			}
			f := found[0]
			if want := test.subject + " has not been used for 120 days."; f.Message != want || f.Hint != test.hint {
				t.Errorf("got %q and %q, want %q and %q", f.Message, f.Hint, want, test.hint)
			}
			if f.Path != c.Path || f.Key != c.ID || f.Measure != int(c.Bytes) || !slices.Equal(f.Agents, []string{"codex"}) {
				t.Errorf("%+v is not about %+v", f, c)
			}
		})
	}
}

func TestFaultyFormsAreRefused(t *testing.T) {
	for form, want := range map[string]string{
		`{"conversations": [0], "message": "{names}"}`: `"name"`,
		`{"conversations": [1], "message": "m"}`:       "1 is not the index of a conversation",
		`{"conversations": ["a"], "message": "m"}`:     "is not the index of a conversation",
	} {
		policy := finding.Policy{Family: FamilyCleanup, Severity: finding.Note}
		_, err := decode(ast.NewSet(ast.MustParseTerm(form)), policy, []facts.Conversation{{Path: "~/c1.db"}}, false)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", form, err, want)
		}
	}
}
