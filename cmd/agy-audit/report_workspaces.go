package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"agy-audit/internal/cleanup"
	"agy-audit/internal/text"
	"agy-audit/scanner"
	"agy-audit/scanner/facts"
)

// auditAll audits the home folder, with its conversations, and then each project without them.
func (r *reportCommand) auditAll(home *job, args []string) (*cleanup.Report, error) {
	ctx := r.cmd.Context()
	projects, err := r.projects(home, args)
	if err != nil {
		return nil, err
	}
	var parts []cleanup.Part
	home.options.Trails = &scanner.Trails{}
	if home.options.Scopes = r.chosen(facts.ScopeGlobal, facts.ScopeHistory); len(home.options.Scopes) > 0 {
		home.options.Cleanup = true
		part, err := home.auditForReport(ctx, "")
		if err != nil {
			return nil, err
		}
		parts = append(parts, cleanup.Part{Report: part})
	}
	var gone []string
	for _, root := range projects {
		if _, err := os.Stat(root); errors.Is(err, fs.ErrNotExist) {
			gone = append(gone, home.fromHome(root))
			continue
		}
		part, err := r.auditProject(root, home.options.Trails)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err != nil {
			part = cleanup.Unaudited(filepath.Base(root), home.fromHome(root), err.Error())
		}
		parts = append(parts, cleanup.Part{Report: part})
	}
	merged := cleanup.Merge(parts)
	merged.Date = home.options.Now.Format(time.DateOnly) // even if nothing could be audited
	if len(gone) > 0 {
		merged.Notices = append(merged.Notices, goneNotice(gone))
	}
	return merged, nil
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

// chosen narrows scopes to those that --scope allows.
func (r *reportCommand) chosen(scopes ...facts.Scope) []facts.Scope {
	allowed, _ := r.cmd.Flags().GetStringSlice("scope")
	return slices.DeleteFunc(scopes, func(scope facts.Scope) bool { return len(allowed) > 0 && !slices.Contains(allowed, string(scope)) })
}

// projects gives the roots of the folders that conversations name, of PATH, and
// of the working folder if that is in a repository. Some may be gone.
func (r *reportCommand) projects(home *job, args []string) ([]string, error) {
	if len(r.chosen(facts.ScopeWorkspace)) == 0 {
		return nil, nil
	}
	roots, err := scanner.KnownProjects(r.cmd.Context(), home.options)
	if err != nil {
		return nil, err
	}
	for i, folder := range roots {
		if root, err := scanner.Root(folder); err == nil {
			roots[i] = root
		}
	}
	here, err := scanner.Root(pathArgument(args))
	if err != nil {
		return nil, err
	}
	if _, err := os.Lstat(filepath.Join(here, ".git")); len(args) > 0 || err == nil && home.fromHome(here) != "~" {
		roots = append(roots, here)
	}
	slices.Sort(roots)
	return slices.Compact(roots), nil
}

// auditProject audits one project under its own config. The global files are
// in scope because they fill its budgets too.
func (r *reportCommand) auditProject(root string, trails *scanner.Trails) (*cleanup.Report, error) {
	j, err := r.newJob(r.cmd, root, r.chosen(facts.ScopeWorkspace, facts.ScopeGlobal)...)
	if err != nil {
		return nil, err
	}
	j.options.Trails = trails
	return j.auditForReport(r.cmd.Context(), "")
}

// fromHome names a folder as reports do: from "~" where it can.
func (j *job) fromHome(dir string) string {
	home, _ := filepath.EvalSymlinks(j.options.Home)
	if rel, err := filepath.Rel(home, dir); err == nil && filepath.IsLocal(rel) {
		dir = filepath.Join("~", rel)
	}
	return filepath.ToSlash(dir)
}
