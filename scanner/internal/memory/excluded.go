package memory

import (
	"context"
	"path/filepath"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/registry"
)

// Excludes says whether the settings leave a path out, and notes it if so.
func (s *Store) Excludes(path string, scope facts.Scope) bool {
	excluded := s.plan.Excludes(s.Name(path, scope), scope)
	if excluded {
		s.excluded.Store(path, scope)
	}
	return excluded
}

// CountExcluded counts the agents' files that the settings have left out, with those that were not asked of the store. tree may be nil.
func (s *Store) CountExcluded(ctx context.Context, tree *Tree, others []string) int {
	files := map[string]bool{}
	for _, path := range others {
		files[path] = true
	}
	for key, scope := range s.excluded.Range {
		path, _ := key.(string)
		switch info, err := s.Source.Lstat(path); {
		case err != nil:
		case !s.Source.IsFolder(path) || !info.IsDir() && scope == facts.ScopeWorkspace:
			files[path] = true
		case scope != facts.ScopeWorkspace:
			if below, err := s.Source.ListTree(ctx, path, func(string) bool { return false }); err == nil {
				for _, name := range below.Files {
					files[filepath.Join(path, name)] = true
				}
			}
		}
	}
	// An excluded folder of a project holds much else, so there the names decide.
	if tree != nil && len(s.plan.Exclude)+len(s.plan.RepoExclude) > 0 {
		for _, name := range tree.Files {
			path := filepath.Join(s.Root, name)
			if (registry.IsMemoryPath(name) || registry.IsConfigPath(name)) && IsBelow(s.Start, path) && s.plan.Excludes(name, facts.ScopeWorkspace) {
				files[path] = true
			}
		}
	}
	return len(files)
}
