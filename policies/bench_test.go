package policies

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"agy-audit/scanner/facts"
)

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		sources, err := readSources(embedded, "")
		if err != nil {
			b.Fatal(err)
		}
		catalog, err := newCatalog(slices.DeleteFunc(sources, source.isTest), false)
		if err != nil {
			b.Fatal(err)
		}
		if err := catalog.Compile(b.Context()); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkEvaluate(b *testing.B) {
	catalog, err := Builtin()
	if err != nil {
		b.Fatal(err)
	}
	if err := catalog.Compile(b.Context()); err != nil {
		b.Fatal(err)
	}
	for _, rules := range []int{50, 500, 5000} {
		b.Run(fmt.Sprint(rules), func(b *testing.B) {
			inventory := inventoryOfRules(rules)
			for b.Loop() {
				if _, err := catalog.Evaluate(b.Context(), inventory, Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// inventoryOfRules holds sound rules of 4 KB that load on demand.
func inventoryOfRules(count int) *facts.Inventory {
	inventory := &facts.Inventory{Today: "2026-07-01", Scopes: []facts.Scope{facts.ScopeWorkspace}}
	context := facts.Context{Agent: "antigravity", Folder: ".", Start: true, BytesPerToken: 3}
	for i := range count {
		file := facts.File{
			Path: fmt.Sprintf(".agents/rules/%d.md", i), Scope: facts.ScopeWorkspace, Kind: facts.KindRule, Bytes: 4000, BodyLine: 4,
			Text:        "---\ntrigger: manual\n---\n" + strings.Repeat(fmt.Sprintf("Keep each function of part %6d short, and name it for what it returns to you.\n", i), 50),
			Frontmatter: &facts.Frontmatter{State: "valid", Fields: map[string]any{"trigger": "manual"}},
			Readings:    []facts.Reading{{Agent: "antigravity", Kind: facts.KindRule, Activation: facts.Manual, Bytes: 4000}},
		}
		inventory.Files = append(inventory.Files, file)
		context.Entries = append(context.Entries, facts.Entry{Path: file.Path, Kind: file.Kind, Activation: facts.Manual, Fate: facts.FateOnDemand, Bytes: 4000})
	}
	inventory.Agents, inventory.Contexts = []facts.Agent{{ID: "antigravity", Name: "Antigravity"}}, []facts.Context{context}
	return inventory
}
