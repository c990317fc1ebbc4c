package agents

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
)

func antigravityPitfalls() pitfalls {
	places := slices.Clone(instructionsNames)
	for _, folder := range customFolders {
		places = append(places, folder+"/rules/", folder+"/skills/", folder+"/workflows/")
	}
	return pitfalls{
		places:     places,
		homePlaces: []string{"GEMINI.md", "AGENTS.md", "config/rules/", "config/skills/", "config/workflows/"},
		homeSkills: "config/skills",
		listing:    listing{characters: 62_000}, // measured by a third party on CLI 1.5.13, with the MCP tools that share it
		signs:      showsAntigravity,
		check:      ignoredRules,
	}
}

// ignoredRules marks the rules that .gitignore lists, which the IDE was seen to skip in February 2026.
func ignoredRules(s *site) {
	if s.scope != facts.ScopeWorkspace {
		return
	}
	for _, it := range s.items {
		if it.Kind == facts.KindRule && it.Obstacle == nil && s.Store.Ignores(s.Store.Name(it.path, s.scope)) {
			it.Caveats = append(it.Caveats, facts.Caveat{Cause: "git-ignored"})
		}
	}
}

// showsAntigravity looks for what only its users have. It sees the documents that are open by then.
func showsAntigravity(l *layout) bool {
	isOwn := func(e memory.Entry) bool {
		return strings.HasPrefix(strings.ToLower(strings.TrimPrefix(e.Name, ".")), "antigravity")
	}
	if l.Global && (slices.ContainsFunc(l.Store.List(l.Store.Gemini, facts.ScopeGlobal), isOwn) || l.Store.Has(l.Store.Gemini, "config", facts.ScopeGlobal)) {
		return true
	}
	if l.Tree == nil {
		return false
	}
	for _, entry := range l.Store.List(l.Store.Root, facts.ScopeWorkspace) {
		if isOwn(entry) && (entry.Name[0] == '.' || !entry.IsDir) || memory.IsProposal(entry.Name) {
			return true
		}
	}
	for _, folder := range customFolders {
		for _, name := range []string{"workflows", "rules.json", "skills.json", "agents.json", "plugins.json", "hooks.json", "mcp_config.json"} {
			if l.Store.Has(l.abs(folder), name, facts.ScopeWorkspace) {
				return true
			}
		}
	}
	return slices.ContainsFunc(l.Store.Documents(), isWrittenForAntigravity)
}

// isWrittenForAntigravity holds for a rule with one of its triggers, and for instructions that speak of it.
func isWrittenForAntigravity(doc *memory.Document) bool {
	if doc.Scope != facts.ScopeWorkspace || doc.Problem != nil {
		return false
	}
	if doc.Kind == facts.KindRule {
		inCustomFolder := slices.Contains(customFolders, path.Base(path.Dir(path.Dir(doc.Path))))
		return inCustomFolder && slices.Contains(triggers, (&item{doc: doc}).field("trigger"))
	}
	return doc.Kind == facts.KindInstructions && (strings.Contains(doc.Text, "Antigravity") || strings.Contains(doc.Text, "AntiGravity"))
}

// hasRun says whether the form of Antigravity that keeps its data in one of these folders has been used.
func (s *site) hasRun(folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		return slices.ContainsFunc([]string{"brain", "conversations", "history.jsonl"}, func(name string) bool {
			return s.Store.Has(s.Store.Gemini, folder+"/"+name, s.scope)
		})
	})
}

// skillsOfOneForm adds a folder of the home that only the CLI reads, or only the IDE. unused is true when only the other form has run.
func (s *site) skillsOfOneForm(dir string, rank int, why string, unused bool) {
	first := len(s.items)
	s.antigravitySkills(filepath.Join(s.Store.Gemini, dir), skillForm{rank: rank}, why)
	for _, it := range s.items[first:] {
		if unused && it.Obstacle == nil {
			proper := filepath.Join(s.Store.Gemini, "config/skills", filepath.Base(filepath.Dir(it.path)), skillFile)
			it.doubt("others-folder", "its folder is for the "+why+", and nothing shows that in use", s.Store.InHome(proper))
		}
	}
}
