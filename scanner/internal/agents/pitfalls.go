package agents

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/markdown"
)

// pitfalls are the ways in which people miss an agent.
type pitfalls struct {
	// places are the paths whose misspellings are looked for in a project, and homePlaces those in its home.
	// That of a folder ends in "/".
	places, homePlaces []string
	// homeSkills is where in its home it reads skills, if it does not read the folder that others share.
	homeSkills string
	// scopeKey is the key that limits a rule to some files, if a rule without it loads always.
	scopeKey string
	listing  listing
	// signs is set for an agent that is audited for even when it is not found. It says whether anything shows it in use.
	signs func(*layout) bool
	// check looks for what is particular to the agent, once a site has all its files.
	check func(*site)
}

// findPitfalls adds the files that were meant for the agent and miss it, and the doubts about those that reach it.
func (l *loader) findPitfalls() {
	p := l.agent.pitfalls
	for _, folder := range slices.Sorted(maps.Keys(l.sites)) {
		s := l.sites[folder]
		if p.check != nil {
			p.check(s)
		}
		if s.scope == facts.ScopeWorkspace {
			s.nearMisses(s.dir, p.places)
		} else {
			s.nearMisses(s.home(), p.homePlaces)
			s.sharedSkills(p.homeSkills)
		}
		for _, it := range s.items {
			if name := s.Store.Name(it.path, s.scope); name != it.doc.Path && it.path != it.doc.Disk {
				it.Link = name
			}
			if key := foreignScope(it, p.scopeKey); key != "" {
				it.Caveats = append(it.Caveats, facts.Caveat{Cause: "foreign-scope", Key: key, Instead: p.scopeKey})
			}
		}
	}
}

// sharedSkills adds the skills that an installer left in the folder of the home that only other agents read.
func (s *site) sharedSkills(proper string) {
	if proper == "" || s.assumes(s.agent) {
		return
	}
	installed := map[string]bool{}
	for _, it := range s.items {
		installed[filepath.Base(filepath.Dir(it.path))] = true
	}
	for _, entry := range s.Store.List(filepath.Join(s.dir, ".agents/skills"), s.scope) {
		if entry.IsDir && !installed[entry.Name] {
			instead := filepath.Join(s.home(), proper, entry.Name, skillFile)
			s.misplace(filepath.Join(entry.Path, skillFile), facts.KindSkill, "others-folder", "only other agents read ~/.agents/skills", instead)
		}
	}
}

// foreignScope returns the key with which a rule that loads always tries to limit itself.
func foreignScope(it *item, own string) string {
	if own == "" || it.Kind != facts.KindRule || it.Activation != facts.Always {
		return ""
	}
	fields := it.doc.Frontmatter.Fields
	if fields[own] != nil || it.flag("alwaysApply") || it.field("trigger") == triggers[0] || it.field("inclusion") == "always" {
		return ""
	}
	matchesAll := func(pattern string) bool { return strings.Trim(pattern, "*/.") == "" }
	for _, key := range []string{"globs", "glob", "applyTo", "paths", "path", "fileMatchPattern"} {
		if patterns := markdown.List(fields[key]); slices.ContainsFunc(patterns, matchesAll) {
			return ""
		} else if len(patterns) > 0 {
			return key
		}
	}
	if slices.Contains(triggers, it.field("trigger")) {
		return "trigger"
	}
	if fields["alwaysApply"] != nil {
		return "alwaysApply"
	}
	return ""
}
