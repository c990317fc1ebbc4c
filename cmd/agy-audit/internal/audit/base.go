package audit

import (
	"context"
	"fmt"
	"io/fs"
	"slices"

	"agy-audit/cmd/agy-audit/internal/config"
	"agy-audit/scanner/facts"
)

// CompareWithBase is Compare against the commit at which the repository parted from a revision.
func (t *Target) CompareWithBase(ctx context.Context, revision string) (*Result, error) {
	if !t.Covers(facts.ScopeWorkspace) {
		return nil, fmt.Errorf("cannot compare with %s: --scope leaves out the workspace", revision)
	}
	commit, files, err := t.engine.session.MergeBase(ctx, t.Options, revision)
	if err != nil {
		return nil, fmt.Errorf("cannot compare with %s: %w", revision, err)
	}
	result, err := t.compare(ctx, t.at(commit, files))
	if err != nil {
		return nil, err
	}
	result.Comparison.Base = commit[:7]
	return result, nil
}

// at returns the target as it was in a commit, without the conversations.
func (t *Target) at(commit string, files fs.FS) Target {
	then := *t
	then.Options.Commit, then.Options.Drafts = commit, nil
	then.Options.Scopes = slices.DeleteFunc([]facts.Scope{facts.ScopeWorkspace, facts.ScopeGlobal}, func(s facts.Scope) bool { return !t.Covers(s) })
	if name, ok := config.Below(t.Root, config.ResolveLinks(t.Settings.Absolute(t.Options.Path))); ok {
		if _, err := fs.Stat(files, name); err != nil {
			then.Options.Path = t.Root // it may have come from anywhere
		}
	}
	return then
}
