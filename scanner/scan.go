// Package scanner walks the agents' stores and gathers facts about them.
// It judges nothing, and changes nothing that it reads.
package scanner

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/agents"
	"agy-audit/scanner/internal/erase"
	"agy-audit/scanner/internal/gather"
	"agy-audit/scanner/internal/gather/conversations"
	"agy-audit/scanner/internal/gather/leaks"
	"agy-audit/scanner/internal/gather/loading"
	"agy-audit/scanner/internal/gather/proposals"
	"agy-audit/scanner/internal/gather/settings"
	"agy-audit/scanner/internal/gather/skills"
	"agy-audit/scanner/internal/gather/staleness"
	"agy-audit/scanner/internal/gather/wording"
	"agy-audit/scanner/internal/git"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/secrets"
)

// Scan is Session.Scan in a session of its own.
func Scan(ctx context.Context, options Options) (*facts.Inventory, error) {
	session := NewSession()
	defer session.Close()
	return session.Scan(ctx, options)
}

// Scan gathers the facts about a workspace and a home folder. What it cannot
// read becomes a fact too; an error means that the scan as a whole failed.
func (s *Session) Scan(ctx context.Context, options Options) (*facts.Inventory, error) {
	inventory, _, err := s.scan(ctx, options)
	return inventory, err
}

// scan runs the stages. It also returns the secret of each story, which only Dismiss may know.
func (s *Session) scan(ctx context.Context, options Options) (*facts.Inventory, map[string]secrets.Match, error) {
	s.derived.NextScan()
	defer s.repositories.Use()()
	in, err := s.prepare(ctx, options)
	if err != nil {
		return nil, nil, err
	}
	plan, store, inventory := in.plan, memory.NewStore(in.plan, in.masker, &s.derived), newInventory(in.plan)

	// These stages open documents, so they run in turn.
	load := agents.Request{
		Store: store, Tree: in.tree, Global: plan.Covers(facts.ScopeGlobal), Agents: plan.Agents, RepoAgents: options.RepoAgents,
		Limits: options.Limits, RepoLimits: options.RepoLimits, ForFile: options.ForFile, WholeSkill: options.Skill,
	}
	var unloaded, unconfigured, unopened gather.Omissions
	inventory.Memory, unloaded = loading.Read(load)
	inventory.Config, unconfigured = settings.Read(settings.Request{
		Plan: plan, Loading: load, Repositories: &s.repositories, Redact: in.masker.RedactFreeText, SkipGit: options.LoadingOnly,
	})
	unloaded.Add(unconfigured)
	if options.LoadingOnly {
		unopened = openNamed(plan, store, inventory)
		finish(inventory, store.Documents(), in.masker, nil, in.unlisted, unloaded, unopened)
		return inventory, nil, nil
	}
	if options.Loaded != nil {
		early := *inventory
		early.Files, _ = loading.Files(store.Documents())
		options.Loaded(&early)
	}
	options.SkipBodies = options.SkipBodies || plan.Only != ""
	history := conversations.Read(ctx, conversations.Request{
		Options: conversations.Options(options.HistoryOptions), Plan: plan, Store: store, Masker: in.masker,
		FilesOf: func(root string) []facts.File { return s.filesOf(ctx, root, options) },
	})
	unopened = openNamed(plan, store, inventory)
	skills.OpenPreferences(plan, store)
	if plan.Only == "" {
		inventory.ExcludedFiles = store.CountExcluded(ctx, in.tree, history.ExcludedFiles)
	}

	// These only read the documents, so they run side by side.
	var (
		docs     = store.Documents()
		projects = wording.NewProjects(plan, func() []string { return s.knownProjects(ctx, plan, &history) })
		stages   errgroup.Group

		proposed           proposals.Result
		worded             facts.Prose
		leaked             leaks.Result
		unjudged, unproven gather.Omissions
	)
	stages.Go(func() error {
		proposed = proposals.Read(proposals.Request{
			Plan: plan, Documents: docs, Loading: load, Owners: history.Proposals, Projects: projects, Repositories: &s.repositories,
			Redact: in.masker.RedactFreeText,
		})
		return nil
	})
	stages.Go(func() (err error) {
		inventory.Skills, unjudged, err = skills.Read(ctx, plan, docs, inventory.AutoRuns, in.masker.Redact)
		return err
	})
	stages.Go(func() (err error) {
		worded, err = wording.Read(ctx, plan, docs, inventory.Contexts, projects)
		return err
	})
	stages.Go(func() (err error) {
		inventory.Staleness, unproven, err = staleness.Check(ctx, staleness.Request{
			Plan: plan, Documents: docs, Tree: in.tree, Repositories: &s.repositories,
		})
		return err
	})
	stages.Go(func() error {
		leaked = leaks.Trace(ctx, leaks.Request{
			Plan: plan, Masker: in.masker, Dismissals: in.dismissals, Documents: docs, Repository: in.repository,
			InConversations: history.Sighted, InEarlierScan: options.Trails.exchange(history.Sighted),
		})
		return nil
	})
	if err := cmp.Or(stages.Wait(), ctx.Err()); err != nil {
		return nil, nil, err
	}

	inventory.History, inventory.Privacy, inventory.Prose = history.History, leaked.Privacy, proposed.AddTo(worded)
	inventory.SkillUses = options.Trails.skillUses(history.Ledger, plan, docs, inventory.Contexts)
	finish(inventory, docs, in.masker, leaked.Spellings,
		in.unlisted, unloaded, unopened, history.Omissions, proposed.Omissions, unjudged, unproven, leaked.Omissions)
	options.Copies.keep(s, options, &erase.Scan{Plan: plan, Masker: in.masker, Catalog: history.Catalog(), Inventory: inventory, Values: leaked.Values})
	return inventory, leaked.Values, nil
}

// inputs are what a scan has before its first stage.
type inputs struct {
	plan memory.Plan
	// tree is nil when the workspace scope is off, and repository when git is not to be searched.
	tree       *memory.Tree
	unlisted   gather.Omissions
	repository *git.Repository
	masker     *secrets.Masker
	dismissals *secrets.Dismissals
}

// prepare lists the workspace, while the secret rules load and git writes its log.
func (s *Session) prepare(ctx context.Context, options Options) (in inputs, err error) {
	awaitMasker := s.loadMasker(options.RulesFile)
	if in.plan, err = s.plan(ctx, options); err != nil {
		return in, err
	}
	isBase := options.Before && options.Commit != "" // The later side searches the same history for secrets.
	if in.plan.InGit && in.plan.Covers(facts.ScopeWorkspace) && !in.plan.Review && !options.LoadingOnly && !options.SkipCommits && !isBase {
		in.repository = s.repositories.Open(in.plan.Root)
	}
	if in.tree, in.unlisted, err = loading.ListWorkspace(ctx, in.plan); err != nil {
		return in, err
	}
	loading.AddTracked(in.plan, in.tree, &s.repositories)
	if in.masker, err = awaitMasker(); err != nil {
		return in, err
	}
	if in.dismissals, err = secrets.ReadDismissals(options.DismissalsFile); err != nil {
		return in, err
	}
	if in.plan.Review {
		in.plan, err = s.planReview(ctx, in.plan, options, in.tree, in.masker)
	}
	return in, cmp.Or(err, ctx.Err())
}

func newInventory(plan memory.Plan) *facts.Inventory {
	inventory := &facts.Inventory{Today: plan.Now.Format(time.DateOnly), Scopes: slices.Clone(plan.Scopes)}
	if plan.Covers(facts.ScopeWorkspace) {
		start := plan.Start
		if plan.ScansFile() {
			start = plan.Named.Path
		}
		name, _ := plan.InRepo(start)
		inventory.Workspace = &facts.Workspace{Name: filepath.Base(plan.Root), Start: name, Git: plan.InGit}
	}
	return inventory
}

// filesOf returns the memory files of another project. One that cannot be scanned has none.
func (s *Session) filesOf(ctx context.Context, root string, options Options) []facts.File {
	other, err := s.Scan(ctx, Options{
		Path: root, Home: options.Home, Now: options.Now, Drafts: options.Drafts, Scopes: []facts.Scope{facts.ScopeWorkspace}, LoadingOnly: true,
	})
	if err != nil {
		return nil
	}
	return other.Files
}

// finish adds the files and the omissions, in a fixed order so that the same tree gives the same bytes, and masks the whole.
func finish(inventory *facts.Inventory, docs []*memory.Document, masker *secrets.Masker, spellings map[string]bool, omissions ...gather.Omissions) {
	files, all := loading.Files(docs)
	all.Add(append(omissions, leaks.Unexamined(docs))...)
	slices.SortFunc(all.Gaps, func(a, b facts.Gap) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.Detail, b.Detail))
	})
	inventory.Files, inventory.Gaps, inventory.MissingEvidence = files, slices.Compact(all.Gaps), all.MissingEvidence
	addBreaks(inventory, docs)
	leaks.Scrub(inventory, masker, docs, spellings)
}
