package audit

import (
	"context"
	"os"
	"slices"

	"agy-audit/cmd/agy-audit/internal/config"
	"agy-audit/internal/change"
	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

// Edit is what an agent is about to write.
type Edit struct {
	// Drafts are as in scanner.Options. Files are those of them to judge, all of one project.
	Drafts map[string][]byte
	Files  []string
	// ProposedIn is set if the one file is a proposal, and is the folder in which its agent works.
	ProposedIn string
}

// AddedBy gives the errors and warnings of Compare and Added, for someone who waits: it runs no policy
// that gives only notes, and looks at the saved files only for a finding that they may have too.
func (e *Engine) AddedBy(ctx context.Context, edit Edit, request config.Request) ([]finding.Finding, error) {
	t, err := e.openEdit(edit, request)
	if err != nil {
		return nil, err
	}
	baseline, err := t.baseline()
	if err != nil {
		return nil, err
	}
	after, err := t.gather(ctx)
	if err != nil {
		return nil, err
	}
	after.target.only = after.policies.aboveNotes()
	if err := after.judge(ctx); err != nil {
		return nil, err
	}
	after.settle(baseline, func(finding.Finding) bool { return edit.ProposedIn == "" })
	after.Outcome.Active = slices.DeleteFunc(after.Outcome.Active, func(f finding.Finding) bool {
		return f.Severity == finding.Note || after.isNoMemory(f.Path)
	})

	earlier, isAllNew := *t, !slices.ContainsFunc(edit.Files, isSaved)
	earlier.only = map[string]bool{}
	for _, f := range after.Outcome.Active {
		earlier.only[f.Policy] = true
		isAllNew = isAllNew && (after.isNamed(f.Path) || edit.ProposedIn != "")
	}
	if len(earlier.only) == 0 || isAllNew {
		return after.Outcome.Active, nil
	}
	earlier.Options.Drafts, earlier.Options.Before = nil, true
	if slices.Contains(edit.Files, earlier.Options.Path) {
		earlier.Options.Further = edit.Files // with those that are deleted, so that a rename is followed
	}
	before, err := earlier.gather(ctx)
	if err == nil {
		err = before.judge(ctx)
	}
	if err != nil {
		return nil, err
	}
	after.difference = change.Diff(before.side(), after.side(), after.Policies)
	return after.Added(), nil
}

func (e *Engine) openEdit(edit Edit, request config.Request) (t *Target, err error) {
	written := slices.DeleteFunc(slices.Clone(edit.Files), func(path string) bool { return edit.Drafts[path] == nil })
	if edit.ProposedIn != "" {
		t, err = e.Open(edit.ProposedIn, request)
	} else {
		t, err = e.OpenDraft(append(written, edit.Files...)[0], nil, request)
	}
	switch {
	case err != nil:
		return nil, err
	case edit.ProposedIn != "":
		t.Options.Review, t.Options.ReviewFile = true, edit.Files[0]
	case len(written) == 0:
		t.Options.Path, t.Options.Scopes = t.Root, t.fileScopes()
	default:
		t.Options.Further, t.Options.Scopes = written[1:], t.fileScopes()
	}
	// Taking a key out of a file would otherwise add the finding that it is still in git.
	t.Options.Drafts, t.Options.SkipBodies, t.Options.SkipCommits = edit.Drafts, true, true
	return t, nil
}

// aboveNotes returns the IDs of the policies that can give more than a note.
func (s *policySet) aboveNotes() map[string]bool {
	ids := map[string]bool{}
	for _, policy := range s.policies {
		ids[policy.ID] = tuned(policy, s.tuning.Repo).Severity != finding.Note || tuned(policy, s.tuning.Outside).Severity != finding.Note
	}
	return ids
}

// isNoMemory says whether a file was named, and turned out to be one that no agent reads or that the settings leave out.
func (r *Result) isNoMemory(path string) bool {
	return r.Inventory.Only != "" && r.isNamed(path) && !slices.ContainsFunc(r.Inventory.Files, func(file facts.File) bool {
		return file.Path == path && (file.Kind != facts.KindInclude || len(file.Readings) > 0)
	})
}

func isSaved(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
