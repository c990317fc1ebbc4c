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
	path := filepath.Join(store.Start, skillFile)
	if l.Tree == nil || l.Tree.Partial || !store.Has(store.Start, skillFile, scope) {
		return
	}
	if doc := store.Opened(store.Source.Resolved(path)); doc != nil && doc.Kind == facts.KindSkill {
		return
	}
	s := l.projectSite(l.start)
	if it := s.skill(path, skillForm{}); it != nil {
		l.record(it)
	}
	// One's own repository may hold a whole project beside its skill.
	whole := l.WholeSkill || !store.Has(store.Start, ".git", scope)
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
