package agents

import (
	"path/filepath"
	"slices"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/markdown"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/registry"
)

var cursorAgent = registry.Agent{
	ID: "cursor", Name: "Cursor", Order: 5,
	Rules:     []string{".cursor/rules/*.mdc", "~/.cursor/skills/*/SKILL.md"},
	Folders:   []string{".cursor"},
	Homes:     []string{".cursor"},
	Variables: []string{"CURSOR_CONFIG_DIR", "XDG_CONFIG_HOME"},
	Memory:    []string{".cursorrules", ".cursor/{rules,skills}/**/*"},
	Names:     []string{".cursorrules"},
	Config:    cursorConfig,
}

func init() { register(cursorAgent, cursor) }

var cursorSkills = skillForm{depth: anyDepth, needs: needsUnknown}

// Source: cursor.com/docs, rules and skills, October 2026; its parser as described in PIsberg/vibetags#712.
func cursor() *agent {
	return &agent{
		markers:     []string{".cursor", ".cursorrules"},
		home:        func(p memory.Places) string { return filepath.Join(p.Home, ".cursor") },
		shared:      []string{"AGENTS.md", "CLAUDE.md", ".agents", ".claude", ".codex"},
		reachesDown: true,
		pitfalls:    pitfalls{places: []string{".cursorrules", ".cursor/rules/", ".cursor/skills/"}, homePlaces: []string{"rules/", "skills/"}},
		global:      cursorGlobal,
		folder:      cursorFolder,
	}
}

func cursorGlobal(s *site) {
	s.cursorRules()
	// It finds these by walking up from the project.
	if !memory.IsBelow(s.dir, s.Store.Root) && s.Tree != nil {
		for _, it := range s.items {
			if it.Obstacle == nil {
				it.saveHomeReading()
				it.doubt("folder", "this project is outside the home folder", "")
			}
		}
	}
	s.skills(filepath.Join(s.dir, ".cursor/skills"), cursorSkills)
	mayLoad(s.skills(filepath.Join(s.dir, ".agents/skills"), cursorSkills), "its folder is not documented")
}

func cursorFolder(s *site) {
	s.plains(s.dir, "AGENTS.md")
	if s.folder == "." {
		s.plains(s.dir, "CLAUDE.md", ".cursorrules")
	}
	s.cursorRules()
	for _, dir := range []string{".agents", ".cursor", ".claude", ".codex"} {
		s.skills(filepath.Join(s.dir, dir, "skills"), cursorSkills)
	}
}

func (s *site) cursorRules() {
	s.rulesEndingIn(".mdc", filepath.Join(s.dir, ".cursor/rules"), s.cursorRule)
}

// cursorRule follows a parser that reads lines, not YAML.
func (s *site) cursorRule(path string) {
	it := s.addReadable(path, facts.KindRule, facts.Manual)
	if it == nil {
		return
	}
	it.Expects.Frontmatter, it.Expects.List = true, true
	switch header := it.doc.Frontmatter; {
	case header.State == markdown.Absent:
		it.block("no-trigger", "it has no frontmatter", "alwaysApply, globs or description")
	case header.State == markdown.Invalid && it.doc.BodyStart == 0:
		it.block("frontmatter", "its frontmatter does not parse", "")
	case it.flag("alwaysApply"):
		it.Activation = facts.Always
	case s.addGlobs(it, "globs"):
		it.Activation = facts.OnGlob
		if slices.ContainsFunc(header.Keys, func(key facts.Key) bool { return key.Name == "globs" && strings.HasPrefix(key.Raw, "[") }) {
			it.forFile = false
			for i := range it.Globs {
				it.Globs[i].Bracketed, it.Globs[i].Matches = true, new(false)
			}
		}
	case it.field("description") != "":
		it.Activation = facts.OnDemand
	}
	s.expand(it, it.doc.BodyStart)
}
