// Package scanner walks the agents' stores and gathers facts about them.
// It judges nothing, and changes nothing that it reads.
package scanner

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"time"

	"agy-audit/internal/glob"
	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/agents"
	"agy-audit/scanner/internal/gather"
	"agy-audit/scanner/internal/gather/conversations"
	"agy-audit/scanner/internal/gather/leaks"
	"agy-audit/scanner/internal/gather/loading"
	"agy-audit/scanner/internal/gather/skills"
	"agy-audit/scanner/internal/gather/staleness"
	"agy-audit/scanner/internal/gather/wording"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/secrets"
)

// scan is the state that the stages of one Scan share.
type scan struct {
	options   Options
	session   *Session
	masker    *secrets.Masker
	plan      memory.Plan
	omissions gather.Omissions
	places    memory.Places
	// only is the file to judge alone, if Path named one.
	only string
	// tree is nil when the workspace scope is off.
	tree       *memory.Tree
	store      *memory.Store
	dismissals *secrets.Dismissals
	history    conversations.Result
	leaks      leaks.Result
	inventory  facts.Inventory
}

// Scan gathers the facts about a workspace and a home folder. What it cannot
// read becomes a fact too; an error means that the scan as a whole failed.
func (session *Session) Scan(ctx context.Context, options Options) (*facts.Inventory, error) {
	session.derived.NextScan()
	defer session.repositories.Use()()
	s, err := session.newScan(ctx, options)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel() // ends what a stage has left running
	stages := []func(context.Context) error{s.readMemory}
	if !options.LoadingOnly {
		stages = append(stages, s.readHistory, s.openOnly, s.readProposals, s.readSkills, s.readProse, s.checkReferences, s.traceSecrets)
	} else {
		stages = append(stages, s.openOnly)
	}
	for _, stage := range stages {
		if err := cmp.Or(stage(ctx), ctx.Err()); err != nil {
			return nil, err
		}
	}
	s.finish()
	return new(s.inventory), nil // a copy, since the scan holds secrets' values
}

func (session *Session) newScan(ctx context.Context, options Options) (*scan, error) {
	awaitMasker := session.loadMasker(options.RulesFile)
	plan, err := session.plan(ctx, options)
	if err != nil {
		return nil, err
	}
	options.Scopes, options.Getenv = plan.Scopes, plan.Getenv
	options.SkipBodies = options.SkipBodies || plan.Only != "" || options.Review
	s := &scan{session: session, options: options, plan: plan, only: plan.Named.Path, places: plan.Places}
	s.inventory.Today, s.inventory.Scopes = options.Now.Format(time.DateOnly), options.Scopes
	if s.covers(facts.ScopeWorkspace) {
		name, _ := s.places.InRepo(cmp.Or(s.only, plan.Start))
		s.inventory.Workspace = &facts.Workspace{Name: filepath.Base(s.places.Root), Start: name, Git: plan.InGit}
	}
	if s.tree, s.omissions, err = loading.ListWorkspace(ctx, plan); err != nil {
		return nil, err
	}
	if s.masker, err = awaitMasker(); err != nil {
		return nil, err
	}
	if plan.Review {
		if s.plan, err = session.planReview(ctx, plan, options, s.tree, s.masker); err != nil {
			return nil, err
		}
		s.only = s.plan.Only
	}
	s.store = memory.NewStore(s.plan, s.masker, &session.derived)
	s.dismissals, err = secrets.ReadDismissals(options.DismissalsFile)
	return s, err
}

func (s *scan) readMemory(context.Context) error {
	loaded, omissions := loading.Read(s.loadRequest(s.store, s.tree))
	s.inventory.Memory = loaded
	s.omissions.Add(omissions)
	return nil
}

func (s *scan) openOnly(context.Context) error {
	name, omissions := loading.OpenOnly(s.plan, s.store)
	s.inventory.Only = name
	s.omissions.Add(omissions)
	return nil
}

func (s *scan) checkReferences(ctx context.Context) error {
	found, omissions, err := staleness.Check(ctx, staleness.Request{
		Plan: s.plan, Documents: s.store.Documents(), Tree: s.tree, Repositories: &s.session.repositories,
	})
	s.inventory.Staleness = found
	s.omissions.Add(omissions)
	return err
}

func (s *scan) readSkills(ctx context.Context) (err error) {
	var unjudged gather.Omissions
	skills.OpenPreferences(s.plan, s.store)
	s.inventory.Skills, unjudged, err = skills.Read(ctx, s.plan, s.store.Documents(), s.masker.Redact)
	s.omissions.Add(unjudged)
	return err
}

func (s *scan) readProse(ctx context.Context) error {
	found, err := wording.Read(ctx, s.plan, s.store.Documents(), s.inventory.Contexts, wording.NewProjects(s.plan, s.knownProjects))
	found.Proposals = s.inventory.Proposals
	found.ProjectClues = append(s.inventory.ProjectClues, found.ProjectClues...)
	found.DoubtedClues = append(s.inventory.DoubtedClues, found.DoubtedClues...)
	s.inventory.Prose = found
	return err
}

func (s *scan) loadRequest(store *memory.Store, tree *memory.Tree) agents.Request {
	return agents.Request{
		Store: store, Tree: tree, Global: s.covers(facts.ScopeGlobal), Agents: s.options.Agents,
		Limits: s.options.Limits, RepoLimits: s.options.RepoLimits, ForFile: s.options.ForFile,
	}
}

// resolved makes a folder absolute and free of links, as far as it exists.
func resolved(dir string) string {
	if abs, err := filepath.Abs(dir); err == nil {
		dir = abs
	}
	if target, err := filepath.EvalSymlinks(dir); err == nil {
		return target
	}
	return dir
}

func (s *scan) covers(scope facts.Scope) bool { return slices.Contains(s.options.Scopes, scope) }

// excluded says whether the settings leave out a path, given as reports show it.
func (s *scan) excluded(name string, scope facts.Scope) bool {
	return glob.MatchAny(s.options.Exclude, name) ||
		scope == facts.ScopeWorkspace && glob.MatchAny(s.options.RepoExclude, name)
}

func (s *scan) addGap(path, reason, detail string) {
	s.omissions.AddGap(path, reason, detail)
}

func (s *scan) lackEvidence(kind, message string) {
	s.omissions.LackEvidence(kind, message)
}

// finish puts the facts in a fixed order, so that the same tree gives the same bytes.
func (s *scan) finish() {
	files, unread := loading.Files(s.store.Documents())
	s.inventory.Files = files
	s.omissions.Add(unread, leaks.Unexamined(s.store.Documents()))
	s.inventory.Gaps, s.inventory.MissingEvidence = append(s.inventory.Gaps, s.omissions.Gaps...), s.omissions.MissingEvidence
	slices.SortFunc(s.inventory.Gaps, func(a, b facts.Gap) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.Detail, b.Detail))
	})
	s.inventory.Gaps = slices.Compact(s.inventory.Gaps)
	leaks.Scrub(&s.inventory, s.masker, s.store.Documents(), s.leaks.Spellings)
}
