package audit

import (
	"context"
	"os"
	"slices"
	"strings"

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

// AddedBy returns the errors and warnings that an edit would add. Its agent waits, so it runs no policy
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
	after.target.only = after.worthRunning(len(t.Options.Further)+1 < len(edit.Files))
	if err := after.judge(ctx); err != nil {
		return nil, err
	}
	after.settle(baseline, func(finding.Finding) bool { return edit.ProposedIn == "" })
	after.Outcome.Active = slices.DeleteFunc(after.Outcome.Active, func(f finding.Finding) bool {
		return f.Severity == finding.Note || after.isNoMemory(f.Path)
	})

	earlier, isAllNew := *t, after.Inventory.Only != "" && !slices.ContainsFunc(edit.Files, isSaved)
	earlier.only = map[string]bool{}
	for _, f := range after.Outcome.Active {
		earlier.only[f.Policy] = true
		isAllNew = isAllNew && (after.isNamed(f.Path) || edit.ProposedIn != "")
	}
	if len(earlier.only) == 0 || isAllNew {
		return after.Outcome.Active, nil
	}
	earlier.Options.Drafts, earlier.Options.Before = nil, true
	earlier.Options.LoadingOnly = edit.ProposedIn == "" && !slices.ContainsFunc(after.Policies, func(p finding.Policy) bool {
		return earlier.only[p.ID] && !judgesLoadingAlone(p)
	})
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
	return after.blamed(after.added(), before.found), nil
}

// judgesLoadingAlone says whether a policy reads no fact that the later stages of a scan gather.
func judgesLoadingAlone(p finding.Policy) bool {
	isLater := func(need string) bool {
		return !strings.HasPrefix(need, "files.") && !strings.HasPrefix(need, "contexts.")
	}
	return slices.Contains([]string{"loading", "budget", "skill"}, p.Family) && !slices.ContainsFunc(p.Needs, isLater)
}

// blamed spares an edit what was wrong with other files before, and puts the findings in its own files first.
// Otherwise a project that is over its budget could change no rule, not even to shorten one.
func (r *Result) blamed(added, old []finding.Finding) []finding.Finding {
	var own, others []finding.Finding
	for _, f := range added {
		isLike := func(o finding.Finding) bool {
			return f.Measure > 0 && o.Policy == f.Policy && o.Severity.AtLeast(f.Severity)
		}
		switch {
		case r.Inventory.Only != "" && r.isNamed(f.Path):
			own = append(own, f)
		case slices.ContainsFunc(r.difference.Gone, func(o finding.Finding) bool { return isLike(o) && o.Measure >= f.Measure }):
			// The fault has passed from one file to another, and is no larger.
		case slices.ContainsFunc(old, func(o finding.Finding) bool { return isLike(o) && o.Path == f.Path }):
			f.Severity = finding.Warning
			fallthrough
		default:
			others = append(others, f)
		}
	}
	return append(own, others...)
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

// worthRunning returns the IDs of the policies to which an edit can add more than a note. Compiling
// takes most of the time, and those on config are large and always due, since the hook itself is config.
func (r *Result) worthRunning(deletes bool) map[string]bool {
	prose := []facts.Kind{facts.KindInstructions, facts.KindRule, facts.KindInclude, facts.KindAutoMemory, facts.KindProposal}
	mayBeConfig := deletes || slices.ContainsFunc(r.Inventory.Files, func(file facts.File) bool {
		return r.isNamed(file.Path) && !slices.Contains(prose, file.Kind)
	}) || slices.ContainsFunc(r.Inventory.ConfigFiles, func(file facts.ConfigFile) bool { return r.isNamed(file.Path) })
	ids, tuning := map[string]bool{}, r.policies.tuning
	for _, policy := range r.policies.policies {
		isLoud := tuned(policy, tuning.Repo).Severity != finding.Note || tuned(policy, tuning.Outside).Severity != finding.Note
		ids[policy.ID] = isLoud && (mayBeConfig || policy.Family != "config")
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
