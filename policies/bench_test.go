package policies

import (
	"fmt"
	"strings"
	"testing"

	"agy-audit/scanner/facts"
)

// BenchmarkStart is a scan's fixed cost: listing the policies, and compiling those that always run, or all.
func BenchmarkStart(b *testing.B) {
	for _, name := range []string{"list", "usual", "all"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				catalog, err := loadBuiltin()
				if err == nil && name == "usual" {
					err = catalog.Compile(b.Context())
				} else if err == nil && name == "all" {
					_, err = catalog.prepare(b.Context(), catalog.policies)
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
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
	for name, inventory := range map[string]*facts.Inventory{
		"50 rules": inventoryOfRules(50), "5000 rules": inventoryOfRules(5000),
		"1000 skills": inventoryOfSkills(1000), "5000 old conversations": inventoryOfConversations(5000),
		"10000 secrets": inventoryOfSecrets(10_000),
	} {
		b.Run(name, func(b *testing.B) {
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

func inventoryOfSkills(count int) *facts.Inventory {
	inventory := inventoryOfRules(count)
	for i := range inventory.Files {
		file, name := &inventory.Files[i], fmt.Sprint("s", i)
		file.Path, file.Kind = ".agents/skills/"+name+"/SKILL.md", facts.KindSkill
		file.Frontmatter.Fields = map[string]any{"name": name, "description": "Use for " + name}
		file.Readings[0].Kind, file.Readings[0].Expects.Description = facts.KindSkill, true
	}
	return inventory
}

// inventoryOfConversations gives two findings on each.
func inventoryOfConversations(count int) *facts.Inventory {
	inventory := inventoryOfRules(1)
	for i := range count {
		inventory.Conversations = append(inventory.Conversations, facts.Conversation{
			Agent: "antigravity", ID: fmt.Sprint(i), Path: fmt.Sprintf("~/chats/%d.db", i), State: facts.ConversationOK,
			Label: "Mend the build", AgeDays: new(400), Bytes: 50_000, HowToRemove: "delete it in the agent",
		})
	}
	return inventory
}

// inventoryOfSecrets has five distinct keys in each conversation.
func inventoryOfSecrets(count int) *facts.Inventory {
	inventory := inventoryOfRules(1)
	for i := range count {
		id := fmt.Sprintf("%016x", i)
		inventory.Secrets = append(inventory.Secrets, facts.Secret{
			Story: id, Fingerprint: id, Name: "GitHub token", Prefix: "ghp_", Length: 40, Date: "2026-06-01",
			Holder: facts.HolderConversation, Scope: facts.ScopeHistory, Path: fmt.Sprintf("~/chats/%d.jsonl", i/5), Line: 1 + i%5,
			Chat: &facts.SecretChat{Agent: "antigravity", Author: "typed", ID: fmt.Sprint(i / 5)},
		})
	}
	return inventory
}
