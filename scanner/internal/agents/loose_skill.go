package agents

import (
	"path/filepath"
	"slices"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
)

// skillFolders are where the Agent Skills specification puts the files that travel with a skill.
var skillFolders = []string{"scripts", "references", "assets"}

// openLooseSkill reads the scanned folder as a skill, if it is one that no agent looks at. It enters no context.
func (l *loader) openLooseSkill() {
	store, scope := l.Store, facts.ScopeWorkspace
	if l.Tree == nil || l.Tree.Partial {
		return
	}
	if l.WholeSkill {
		l.openPack()
		return
	}
	s := l.projectSite(l.start)
	if !store.Has(store.Start, skillFile, scope) || !s.looseSkill(filepath.Join(store.Start, skillFile)) {
		return
	}
	// One's own repository may hold a whole project beside its skill.
	whole := !store.Has(store.Start, ".git", scope)
	isPart := func(path string) bool {
		name, _ := memory.Below(store.Start, path)
		first, _, _ := strings.Cut(name, "/")
		return whole || slices.Contains(skillFolders, first) || strings.HasSuffix(first, ".md")
	}
	for _, file := range store.WalkWithDependencies(store.Start, scope) {
		if isPart(file.Path) {
			s.bundled(file)
		}
	}
}

// looseSkill reads a skill, and returns false if an agent has done so already.
func (s *site) looseSkill(path string) bool {
	if doc := s.Store.Opened(s.Store.Source.Resolved(path)); doc != nil && doc.Kind == facts.KindSkill {
		return false
	}
	if it := s.skill(path, skillForm{}); it != nil {
		s.record(it)
	}
	return true
}
