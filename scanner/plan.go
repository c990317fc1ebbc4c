package scanner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"agy-audit/internal/textfile"
	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
)

// Root returns the root of the repository that holds path, or else path's own
// folder. The paths in the facts are relative to it.
func Root(path string) (string, error) {
	var disk memory.Source
	start, file, err := locate(disk, path)
	if err != nil {
		return "", err
	}
	root, _ := disk.RepoRoot(start)
	return cmp.Or(root, projectOutsideGit(file), start), nil
}

// RootOfDraft is Root for a file that need not exist, nor its folder.
func RootOfDraft(path string) (string, error) {
	var disk memory.Source
	dir, file, err := locateAbsent(disk, path)
	root, _ := disk.RepoRoot(dir)
	if root == "" && file != dir {
		dir = filepath.Dir(file)
	}
	return cmp.Or(root, projectOutsideGit(file), dir), err
}

// locate returns the folder that path is or is in, and the file if it is one.
func locate(source memory.Source, path string) (dir, file string, err error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return "", "", fmt.Errorf("cannot scan %s: %w", path, err)
	}
	info, err := source.Stat(abs)
	switch {
	case err != nil:
		return "", "", fmt.Errorf("cannot scan %s: %w", path, textfile.Cause(err))
	case info.IsDir():
		return source.Resolved(abs), "", nil
	}
	dir = source.Resolved(filepath.Dir(abs))
	return dir, filepath.Join(dir, filepath.Base(abs)), nil
}

// locateAbsent is locate for a file that is not there. It gives the nearest folder that is.
func locateAbsent(source memory.Source, path string) (dir, file string, err error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return "", "", err
	}
	for dir = abs; !source.IsFolder(dir) && dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
	}
	return source.Resolved(dir), filepath.Join(source.Resolved(dir), abs[len(dir):]), nil
}

// plan settles what the options ask for, but for the target of a review.
func (s *Session) plan(ctx context.Context, options Options) (plan memory.Plan, err error) {
	plan = memory.Plan{
		Places: memory.Places{Getenv: options.Getenv, Machine: options.Getenv != nil},
		Now:    options.Now, Scopes: options.Scopes, Agents: options.Agents,
		Exclude: options.Exclude, RepoExclude: options.RepoExclude, Review: options.Review || options.ReviewFile != "",
	}
	if len(plan.Scopes) == 0 {
		plan.Scopes = []facts.Scope{facts.ScopeWorkspace, facts.ScopeGlobal, facts.ScopeHistory}
	}
	if plan.Getenv == nil {
		plan.Getenv = func(string) string { return "" }
	}
	plan.Home = plan.Source.Resolved(options.Home)
	plan.Gemini = filepath.Join(plan.Home, ".gemini")
	if options.GeminiDir != "" {
		plan.Gemini = plan.Source.Resolved(options.GeminiDir)
	}
	if options.Commit != "" {
		if plan, err = s.atCommit(ctx, plan, options); err != nil {
			return plan, fmt.Errorf("cannot scan %s at %s: %w", options.Path, options.Commit, err)
		}
	}
	if plan.Source, err = plan.Source.WithDrafts(options.Drafts, options.Now); err != nil {
		return plan, err
	}
	start, file, err := locate(plan.Source, options.Path)
	if options.Before && errors.Is(err, fs.ErrNotExist) {
		start, file, err = locateAbsent(plan.Source, options.Path)
	}
	if err != nil {
		return plan, err
	}
	root, inGit := plan.Source.RepoRoot(start)
	if plan.Commit != "" && root != plan.Root {
		return plan, fmt.Errorf("cannot scan %s at %s: there it lies outside this repository", options.Path, options.Commit)
	}
	if project := projectOutsideGit(file); !inGit && project != "" && !plan.IsTooWide(project) {
		root = project
	}
	plan.Root, plan.Start, plan.InGit = cmp.Or(root, start), start, inGit
	if file != "" {
		plan = plan.Judging(namedFile(plan.Places, file))
	}
	return planFurtherFiles(plan, options)
}

// namedFile says how to open a file that was named to be judged alone, in case no agent looks at it.
func namedFile(places memory.Places, file string) memory.NamedFile {
	inStore, isProposal := memory.IsBelow(places.Gemini, file), memory.IsProposal(filepath.Base(file))
	named := memory.NamedFile{Path: file, Scope: facts.ScopeWorkspace, Kind: facts.KindInclude}
	if isProposal {
		named.Kind = facts.KindProposal
	}
	if inStore && isProposal {
		named.Scope = facts.ScopeHistory
	} else if inStore {
		named.Scope = facts.ScopeGlobal
	}
	return named
}

// atCommit makes a plan read the repository that holds options.Path from git's objects. The path may be gone from the disk.
func (s *Session) atCommit(ctx context.Context, plan memory.Plan, options Options) (memory.Plan, error) {
	dir, _, err := locateAbsent(plan.Source, options.Path)
	if err != nil {
		return plan, err
	}
	switch plan.Root, plan.InGit = plan.Source.RepoRoot(dir); {
	case !plan.InGit:
		return plan, errors.New("it is not in a git repository")
	case plan.Root == plan.Home || plan.Root == plan.Gemini: // the global files would be read from the commit too
		return plan, errors.New("its repository is a home folder, not a project")
	}
	repository := s.repositories.Open(plan.Root)
	if plan.Commit, err = repository.Resolve(options.Commit); err != nil {
		return plan, err
	}
	entries, treeErr := repository.Tree(plan.Commit)
	commit, err := repository.Commit(ctx, plan.Commit)
	if err := cmp.Or(treeErr, err); err != nil {
		return plan, err
	}
	files, keep := filesOfCommit(repository, plan.Root, entries, options.Before)
	plan.Source = plan.Source.WithCommit(plan.Root, files, commit.Time, append(keep, plan.Home, plan.Gemini)...)
	return plan, nil
}
