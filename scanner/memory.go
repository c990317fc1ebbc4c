package scanner

import (
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/agents"
	"agy-audit/scanner/internal/memory"
)

// Agents lists the agents that a scan knows.
func Agents() []facts.Agent { return agents.All() }

// Limits returns the agents' default limits, by agent ID and limit name.
func Limits() map[string]map[string]int { return agents.Limits() }

// readMemory reads the agents' files and works out what each agent loads.
func (s *scan) readMemory(ctx context.Context) error {
	if s.covers(facts.ScopeWorkspace) {
		if err := s.listTree(ctx); err != nil {
			return err
		}
	}
	loaded := agents.Load(s.loadRequest(s.store, s.tree))
	s.inventory.Agents, s.inventory.Contexts, s.inventory.Settings = loaded.Agents, loaded.Contexts, loaded.Settings
	s.inventory.Gaps = append(s.inventory.Gaps, loaded.Gaps...)
	s.openRepositoryProposals()
	if s.only != "" {
		s.openOnly()
	}
	return nil
}

func (s *scan) loadRequest(store *memory.Store, tree *memory.Tree) agents.Request {
	return agents.Request{
		Store: store, Tree: tree, Global: s.covers(facts.ScopeGlobal), Agents: s.options.Agents,
		Limits: s.options.Limits, RepoLimits: s.options.RepoLimits, ForFile: s.options.ForFile,
	}
}

func (s *scan) listTree(ctx context.Context) (err error) {
	root := s.places.Root
	// A home or a whole disk is no project: walking it would take minutes and find other people's files.
	tooWide := root == s.places.Home || root == filepath.Dir(root) || root == s.places.Gemini
	partial := tooWide || s.only != "" && !s.inventory.Workspace.Git
	home, _ := memory.Below(root, s.places.Home)
	if s.tree, err = memory.ListTree(ctx, root, func(dir string) bool { return partial || dir == home }); err != nil {
		return err
	}
	s.tree.Partial = partial
	if tooWide && s.only == "" {
		s.lackEvidence("no-project", "This folder is not a project, so the folders below it were not searched. Run the scan in a project to audit its files.")
	}
	for _, dir := range slices.Sorted(maps.Keys(s.tree.Unreadable)) {
		if !s.excluded(dir, facts.ScopeWorkspace) {
			s.addGap(dir, "unreadable", "a folder that could not be listed")
		}
	}
	return nil
}

func (s *scan) openRepositoryProposals() {
	if s.tree == nil {
		return
	}
	for _, name := range s.tree.Files {
		if !memory.IsProposal(path.Base(name)) {
			continue
		}
		file := filepath.Join(s.places.Root, name)
		if _, inReach := memory.Below(s.places.Start, file); inReach {
			s.store.Open(file, facts.ScopeWorkspace, facts.KindProposal)
		}
	}
}

// openOnly makes sure that the file to judge alone is read, even if no agent looks at it.
func (s *scan) openOnly() {
	scope, kind := facts.ScopeWorkspace, facts.KindInclude
	if memory.IsProposal(filepath.Base(s.only)) {
		kind = facts.KindProposal
	}
	if _, inStore := memory.Below(s.places.Gemini, s.only); inStore && kind == facts.KindProposal {
		scope = facts.ScopeHistory
	} else if inStore {
		scope = facts.ScopeGlobal
	}
	s.inventory.Only = s.store.Name(s.only, scope)
	doc := s.store.Open(s.only, scope, kind)
	switch {
	case doc == nil:
		s.addGap(s.inventory.Only, "excluded", "the settings leave it out")
	case doc.Kind == facts.KindInclude && doc.Readings == nil:
		s.lackEvidence("not-loaded", "No agent in use loads "+doc.Path+", so only its text was checked.")
		fallthrough
	default:
		s.inventory.Only = doc.Path
	}
}

// noteUnread lists as gaps the memory files and includes that were not read.
func (s *scan) noteUnread(doc *memory.Document) {
	if doc.Problem != nil {
		s.addGap(doc.Path, gapReason(doc.Problem.Cause), doc.Problem.Detail)
	}
	for _, reading := range doc.Readings {
		for _, include := range reading.Includes {
			if include.Outside && include.State == "sized" {
				s.addGap(include.Path, gapReason("outside"), "it includes "+include.Written)
			}
		}
	}
}

func gapReason(cause string) string {
	switch cause {
	case "outside":
		return "outside the repository"
	case "binary":
		return cause
	case "too-large":
		return "too large"
	}
	return "unreadable"
}
