// Package scanner walks the agents' stores and gathers facts about them.
// It judges nothing, and changes nothing that it reads.
package scanner

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"agy-audit/internal/glob"
	"agy-audit/internal/textfile"
	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/gather"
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
	tree      *memory.Tree
	store     *memory.Store
	secrets   secretState
	history   historyState
	inventory facts.Inventory
}

// Scan gathers the facts about a workspace and a home folder. What it cannot
// read becomes a fact too; an error means that the scan as a whole failed.
func (session *Session) Scan(ctx context.Context, options Options) (*facts.Inventory, error) {
	session.derived.NextScan()
	s, err := session.newScan(options)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel() // ends what a stage has left running
	stages := []func(context.Context) error{s.readMemory}
	if !options.LoadingOnly {
		stages = append(stages, s.startRevisions, s.readHistory, s.readProposals, s.readSkills, s.readProse, s.checkReferences, s.noteMasked, s.traceSecrets)
	}
	for _, stage := range stages {
		if err := cmp.Or(stage(ctx), ctx.Err()); err != nil {
			return nil, err
		}
	}
	_ = s.noteMasked(ctx)
	s.finish()
	return &s.inventory, nil
}

// Root returns the root of the repository that holds path, or else path's own
// folder. The paths in the facts are relative to it.
func Root(path string) (string, error) {
	start, _, err := locate(path)
	if err != nil {
		return "", err
	}
	root, _ := memory.RepoRoot(start)
	return cmp.Or(root, start), nil
}

// locate returns the folder that path is or is in, and the file if it is one.
func locate(path string) (dir, file string, err error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return "", "", fmt.Errorf("cannot scan %s: %w", path, err)
	}
	info, err := os.Stat(abs)
	if err != nil {
		return "", "", fmt.Errorf("cannot scan %s: %w", path, textfile.Cause(err))
	}
	dir = abs
	if !info.IsDir() {
		dir = filepath.Dir(abs)
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return "", "", fmt.Errorf("cannot scan %s: %w", path, err)
	}
	if !info.IsDir() {
		file = filepath.Join(dir, filepath.Base(abs))
	}
	return dir, file, nil
}

func newScan(options Options) (*scan, error) { return NewSession().newScan(options) }

func (session *Session) newScan(options Options) (*scan, error) {
	start, only, err := locate(options.Path)
	if err != nil {
		return nil, err
	}
	if len(options.Scopes) == 0 {
		options.Scopes = []facts.Scope{facts.ScopeWorkspace, facts.ScopeGlobal, facts.ScopeHistory}
	}
	ownHome := options.Getenv != nil
	if !ownHome {
		options.Getenv = func(string) string { return "" }
	}
	options.SkipBodies = options.SkipBodies || only != "" || options.Review
	root, inRepo := memory.RepoRoot(start)
	home := resolved(options.Home)
	s := &scan{session: session, options: options, only: only, places: memory.Places{
		Root: cmp.Or(root, start), Start: start, Home: home, Gemini: filepath.Join(home, ".gemini"),
		Getenv: options.Getenv, Machine: ownHome,
	}}
	if options.GeminiDir != "" {
		s.places.Gemini = resolved(options.GeminiDir)
	}
	if s.places.Source, err = s.places.Source.WithDrafts(options.Drafts, options.Now); err != nil {
		return nil, err
	}
	s.plan = memory.Plan{
		Places: s.places, Now: options.Now, Scopes: options.Scopes, Agents: options.Agents,
		Exclude: options.Exclude, RepoExclude: options.RepoExclude, InGit: inRepo, Review: options.Review,
	}
	if only != "" {
		s.plan.Only = resolved(only)
	}
	s.inventory.Today, s.inventory.Scopes = options.Now.Format(time.DateOnly), options.Scopes
	if s.covers(facts.ScopeWorkspace) {
		name, _ := s.places.InRepo(cmp.Or(only, start))
		s.inventory.Workspace = &facts.Workspace{Name: filepath.Base(s.places.Root), Start: name, Git: inRepo}
	}
	if s.masker, err = secrets.NewMasker(options.RulesFile); err != nil {
		return nil, err
	}
	s.store = memory.NewStore(s.plan, s.masker, &session.derived)
	return s, s.prepareSecrets()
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
	s.inventory.Files = []facts.File{}
	for _, doc := range s.store.Documents() {
		s.noteUnread(doc)
		file := doc.File
		if file.Kind == facts.KindSettings || file.Kind == facts.KindResource {
			file.Text, file.Frontmatter = "", nil
		}
		s.inventory.Files = append(s.inventory.Files, file)
	}
	s.inventory.Gaps, s.inventory.MissingEvidence = append(s.inventory.Gaps, s.omissions.Gaps...), s.omissions.MissingEvidence
	slices.SortFunc(s.inventory.Gaps, func(a, b facts.Gap) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.Detail, b.Detail))
	})
	s.inventory.Gaps = slices.Compact(s.inventory.Gaps)
	s.scrubSecrets()
}

// noteMasked hands what the store has masked to the tracing of secrets.
func (s *scan) noteMasked(context.Context) error {
	for _, doc := range s.store.Documents() {
		if doc.Masked == nil {
			continue
		}
		for _, spelling := range doc.Masked.Spellings {
			s.secrets.hidden[spelling] = true
		}
		if doc.Masked.Capped {
			s.addSecretsGap(doc.Path)
		}
		s.secrets.masked[doc] = maskedFile{secrets: doc.Masked.Secrets, personal: doc.Masked.Personal}
	}
	return nil
}
