package settings

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/git"
)

// askGit settles whose each file is, and which missing scripts git would not hold anyway. disks are those of the ConfigFiles.
// Most scans have no file for which that matters, and so ask nothing.
func (s *stage) askGit(disks []string) {
	if s.SkipGit {
		return
	}
	matters, untracked := map[string]bool{}, map[string]*facts.ConfigFile{}
	for _, run := range s.AutoRuns {
		matters[run.Path] = matters[run.Path] || run.Kind == "approval" || run.Kind == "helper"
	}
	for _, setting := range s.Switches {
		matters[setting.Path] = true
	}
	for i := range s.ConfigFiles {
		file := &s.ConfigFiles[i]
		inWorkspace := file.Scope == facts.ScopeWorkspace
		if file.Secrets == nil && (!inWorkspace || !matters[file.Path]) {
			continue
		}
		if file.Tracked = inWorkspace && s.Plan.Commit != "" || s.isTracked(disks[i]); inWorkspace && file.Tracked {
			file.Personal = false
		} else if inWorkspace {
			untracked[file.Path] = file
		}
	}
	if s.Plan.InGit && len(untracked)+len(s.missing) > 0 {
		s.markIgnored(untracked)
	}
}

func (s *stage) markIgnored(untracked map[string]*facts.ConfigFile) {
	names := slices.AppendSeq(slices.Collect(maps.Keys(untracked)), maps.Keys(s.missing))
	for name, ignored := range s.Repositories.Open(s.Plan.Root).Ignored(names) {
		if file := untracked[name]; file != nil && ignored {
			file.Personal = true
		}
		for _, script := range s.missing[name] {
			if ignored {
				script.State = "ignored"
			}
		}
	}
}

// isTracked also holds for a file of the home that is kept in a repository of dotfiles.
func (s *stage) isTracked(disk string) bool {
	root, inGit := s.Plan.Source.RepoRoot(filepath.Dir(disk))
	if !inGit {
		return false
	}
	name, _ := filepath.Rel(root, disk)
	index, _ := s.Repositories.Open(root).Index() // other stages report a repository that cannot be read
	_, found := slices.BinarySearchFunc(index, filepath.ToSlash(name), func(staged git.Staged, name string) int { return strings.Compare(staged.Path, name) })
	return found
}
