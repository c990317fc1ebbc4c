// Package loading is the first stage of a scan: it opens the agents' files, and works out what each agent loads.
package loading

import (
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/agents"
	"agy-audit/scanner/internal/gather"
	"agy-audit/scanner/internal/memory"
)

// ListWorkspace lists the workspace, or returns nil when the plan leaves it out.
func ListWorkspace(ctx context.Context, plan memory.Plan) (tree *memory.Tree, omissions gather.Omissions, err error) {
	switch {
	case !plan.Covers(facts.ScopeWorkspace):
		return nil, omissions, nil
	case plan.ScansFile() && !plan.InGit: // The folder of a loose file may be anything, such as the downloads.
		tree, err = plan.Source.ListTop(ctx, plan.Root)
	default:
		tree, err = plan.ListWorkspace(ctx)
	}
	if err != nil {
		return nil, omissions, err
	}
	if tree.Partial && !plan.ScansFile() {
		omissions.LackEvidence("no-project", "This folder is not a project, so the folders below it were not searched. Run the scan in a project to audit its files.")
	}
	for _, dir := range slices.Sorted(maps.Keys(tree.Unreadable)) {
		if !plan.Excludes(dir, facts.ScopeWorkspace) {
			omissions.AddGap(dir, "unreadable", "a folder that could not be listed")
		}
	}
	return tree, omissions, nil
}

// Read opens the files of every agent in use, and the repository's proposals, in the request's store.
// The facts lack their Files, since later stages open more.
func Read(request agents.Request) (facts.Memory, gather.Omissions) {
	loaded := agents.Load(request)
	request.Store.NoteBrokenLinks()
	OpenProposals(request.Store, request.Tree)
	return facts.Memory{Agents: loaded.Agents, Contexts: loaded.Contexts, Settings: loaded.Settings}, gather.Omissions{Gaps: loaded.Gaps}
}

// OpenProposals opens the proposals at and below the start. tree may be nil.
func OpenProposals(store *memory.Store, tree *memory.Tree) {
	if tree == nil {
		return
	}
	for _, name := range tree.Files {
		if !memory.IsProposal(path.Base(name)) {
			continue
		}
		if file := filepath.Join(store.Root, name); memory.IsBelow(store.Start, file) {
			store.Open(file, facts.ScopeWorkspace, facts.KindProposal)
		}
	}
}

// OpenOnly makes sure that the file to judge alone is read, even if no agent
// looks at it. It returns that file's name in the reports, or "" if all are judged.
func OpenOnly(plan memory.Plan, store *memory.Store) (name string, omissions gather.Omissions) {
	if plan.Named.Path == "" {
		if doc := store.Opened(plan.Only); doc != nil {
			return doc.Path, omissions
		}
		return plan.Only, omissions
	}
	doc := store.Open(plan.Named.Path, plan.Named.Scope, plan.Named.Kind)
	if doc == nil {
		name = store.Name(plan.Named.Path, plan.Named.Scope)
		omissions.AddGap(name, "excluded", "the settings leave it out")
		return name, omissions
	}
	if doc.Kind == facts.KindInclude && doc.Readings == nil {
		omissions.LackEvidence("not-loaded", "No agent in use loads "+doc.Path+", so only its text was checked.")
	}
	return doc.Path, omissions
}

// Files returns the documents as facts, and as gaps those of them and of their includes that were not read.
func Files(docs []*memory.Document) (files []facts.File, omissions gather.Omissions) {
	files = make([]facts.File, 0, len(docs))
	for _, doc := range docs {
		file := doc.File
		if file.Kind == facts.KindSettings || file.Kind == facts.KindResource {
			file.Text, file.Frontmatter = "", nil
		}
		files = append(files, file)
		if doc.Problem != nil && doc.Link == nil { // behind a dead link there is nothing to read
			omissions.AddGap(doc.Path, gapReason(doc.Problem.Cause), doc.Problem.Detail)
		}
		for _, reading := range doc.Readings {
			for _, include := range reading.Includes {
				if include.Outside && include.State == "sized" {
					omissions.AddGap(include.Path, gapReason("outside"), "it includes "+include.Written)
				}
			}
		}
	}
	return files, omissions
}

func gapReason(cause string) string {
	switch cause {
	case "outside":
		return "outside the repository"
	case "binary":
		return cause
	case "too-large":
		return "too large"
	}
	return "unreadable"
}
