package audit

import (
	"context"
	"fmt"
	"io/fs"
	"slices"

	"agy-audit/cmd/agy-audit/internal/config"
	"agy-audit/scanner"
	"agy-audit/scanner/facts"
)

// CompareWithBase audits the target against the commit at which the repository parted from a revision.
func (t *Target) CompareWithBase(ctx context.Context, revision string) (*Result, error) {
	if !t.Covers(facts.ScopeWorkspace) {
		return nil, fmt.Errorf("cannot compare with %s: --scope leaves out the workspace", revision)
	}
	var (
		commit string
		files  fs.FS
	)
	result, err := t.compare(ctx, func() (then Target, err error) {
		if commit, files, err = t.engine.session.MergeBase(ctx, t.Options, revision); err != nil {
			return then, fmt.Errorf("cannot compare with %s: %w", revision, err)
		}
		return t.at(commit, files), nil
	})
	if err != nil {
		return nil, err
	}
	result.Comparison.Base = commit[:7]
	if err := result.compareChecks(ctx, commit, files); err != nil {
		// A change may be what mends a broken config.
		result.Comparison.Loosened = append(result.Comparison.Loosened, "It cannot be compared with the base's, which fails: "+scanner.Redact(err.Error()))
	}
	return result, ctx.Err()
}

// at returns the target as it was in a commit, without the conversations.
func (t *Target) at(commit string, files fs.FS) Target {
	then := *t
	then.Options.Commit, then.Options.Drafts = commit, nil
	then.Options.Scopes = t.fileScopes()
	for _, path := range append([]string{t.Options.Path}, t.Options.Further...) {
		name, inRepo := config.Below(t.Root, config.ResolveLinks(t.Settings.Absolute(path)))
		if _, err := fs.Stat(files, name); inRepo && err != nil {
			then.Options.Path, then.Options.Further = t.Root, nil // it may have come from anywhere
		}
	}
	return then
}

// fileScopes are the target's scopes but for the conversations, which one scan is enough for.
func (t *Target) fileScopes() []facts.Scope {
	return slices.DeleteFunc([]facts.Scope{facts.ScopeWorkspace, facts.ScopeGlobal}, func(scope facts.Scope) bool { return !t.Covers(scope) })
}
