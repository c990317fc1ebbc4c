package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"agy-audit/cmd/agy-audit/internal/config"
	"agy-audit/internal/cleanup"
	"agy-audit/internal/text"
	"agy-audit/scanner"
	"agy-audit/scanner/facts"
)

// HomeScopes are those of a run that is about no one repository, so that none has a say in its settings.
var HomeScopes = []facts.Scope{facts.ScopeGlobal, facts.ScopeHistory}

// AllWorkspaces audits the home folder, with its conversations, and then each project
// without them, under its own config. path, if given, names one more project.
func (e *Engine) AllWorkspaces(ctx context.Context, request config.Request, path string) (*cleanup.Report, error) {
	request.Scopes = HomeScopes
	home, err := e.Open(".", request)
	if err != nil {
		return nil, err
	}
	projects, err := home.Projects(ctx, path)
	if err != nil {
		return nil, err
	}
	var parts []cleanup.Part
	home.Options.Trails, home.Options.Cleanup = &scanner.Trails{}, true
	judged := map[string]facts.File{}
	if home.Options.Scopes = home.Settings.Chosen(HomeScopes...); len(home.Options.Scopes) > 0 {
		result, err := home.Audit(ctx)
		if err != nil {
			return nil, err
		}
		parts = append(parts, cleanup.Part{Report: result.Assemble("")})
		for _, file := range result.Inventory.Files {
			judged[file.Path] = file
		}
	}
	// The global files are in scope because they fill each project's budgets too.
	request.Scopes = home.Settings.Chosen(facts.ScopeWorkspace, facts.ScopeGlobal)
	var gone []string
	for _, root := range projects {
		if _, err := os.Stat(root); errors.Is(err, fs.ErrNotExist) {
			gone = append(gone, home.fromHome(root))
			continue
		}
		part, err := e.auditProject(ctx, root, request, home.Options.Trails, judged)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err != nil {
			part = cleanup.Unaudited(filepath.Base(root), home.fromHome(root), err.Error())
		}
		parts = append(parts, cleanup.Part{Report: part})
	}
	merged := cleanup.Merge(parts)
	merged.Date = home.Options.Now.Format(time.DateOnly) // even if nothing could be audited
	if len(gone) > 0 {
		merged.Notices = append(merged.Notices, goneNotice(gone))
	}
	return merged, nil
}

func (e *Engine) auditProject(
	ctx context.Context, root string, request config.Request, trails *scanner.Trails, judged map[string]facts.File,
) (*cleanup.Report, error) {
	project, err := e.Open(root, request)
	if err != nil {
		return nil, err
	}
	project.Options.Trails, project.Options.Cleanup, project.judged = trails, true, judged
	result, err := project.Audit(ctx)
	if err != nil {
		return nil, err
	}
	return result.Assemble(""), nil
}

// goneNotice accounts for deleted projects, which are too usual to count as failed audits.
func goneNotice(folders []string) cleanup.Notice {
	const named = 5
	count := text.Count(len(folders), "folder")
	if len(folders) > named {
		folders = append(folders[:named], text.Count(len(folders)-named, "other"))
	}
	return cleanup.Notice{Message: fmt.Sprintf("Conversations name %s that could not be found: %s.", count, text.List(folders))}
}

// Projects gives the roots of the folders that conversations name, some of which may be gone,
// and of path. Without a path, the working folder counts if it is in a repository.
func (t *Target) Projects(ctx context.Context, path string) ([]string, error) {
	if len(t.Settings.Chosen(facts.ScopeWorkspace)) == 0 {
		return nil, nil
	}
	roots, err := t.engine.session.KnownProjects(ctx, t.Options)
	if err != nil {
		return nil, err
	}
	for i, folder := range roots {
		if root, err := scanner.Root(folder); err == nil {
			roots[i] = root
		}
	}
	here, err := scanner.Root(cmp.Or(path, "."))
	if err != nil {
		return nil, err
	}
	if _, err := os.Lstat(filepath.Join(here, ".git")); path != "" || err == nil && t.fromHome(here) != "~" {
		roots = append(roots, here)
	}
	slices.Sort(roots)
	return slices.Compact(roots), nil
}
