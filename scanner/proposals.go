package scanner

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/gather/proposals"
	"agy-audit/scanner/internal/gather/wording"
	"agy-audit/scanner/internal/git"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/proposal"
	"agy-audit/scanner/internal/prose"
)

// ProposalOptions narrow a scan to one /learn proposal.
type ProposalOptions struct {
	// Review judges one proposal alone, whatever its age: ReviewFile, or else the newest.
	Review bool
	// ReviewFile may have any name and lie anywhere.
	ReviewFile string
}

const (
	// mostTrials bounds how often one scan models the loading anew. The newest proposals go first.
	mostTrials = 50
	// recentDays is the age up to which a scan says that it could not judge a proposal.
	recentDays = 14
)

// proposalReader holds what the proposals of one scan share.
type proposalReader struct {
	*scan
	projects *wording.Projects
	trials   int
}

// readProposals finds what each proposal would change, and what would follow.
func (s *scan) readProposals(ctx context.Context) error {
	docs := proposals.NewestFirst(s.plan, s.store.Documents())
	r, tracked := proposalReader{scan: s, projects: wording.NewProjects(s.plan, s.knownProjects)}, s.trackedAmong(ctx, docs)
	for _, doc := range docs {
		fact := r.read(doc)
		fact.Tracked = tracked[doc.Path]
		s.inventory.Proposals = append(s.inventory.Proposals, fact)
	}
	return nil
}

func isBelow(dir, path string) bool {
	_, ok := memory.Below(dir, path)
	return ok
}

// trackedAmong returns the paths of the documents that git tracks, with one call.
func (s *scan) trackedAmong(ctx context.Context, docs []*memory.Document) map[string]bool {
	tracked := map[string]bool{}
	inRepository := slices.ContainsFunc(docs, func(doc *memory.Document) bool { return doc.Scope == facts.ScopeWorkspace })
	if !inRepository || s.inventory.Workspace == nil || !s.inventory.Workspace.Git {
		return tracked
	}
	listing, err := git.Output(ctx, s.places.Root, nil, "ls-files", "-z", "--", ":(glob,icase)**/learning_proposal.md")
	if err != nil {
		s.lackEvidence("no-git-index", "Git could not list the tracked files, so a committed proposal may have been missed.")
	}
	for name := range strings.SplitSeq(string(listing), "\x00") {
		tracked[name] = true
	}
	return tracked
}

func (r *proposalReader) read(doc *memory.Document) facts.Proposal {
	parsed, workspace := proposal.Parse(doc.Text), r.workspaceOf(doc)
	fact := facts.Proposal{
		Path: doc.Path, Title: prose.Excerpt(parsed.Title), AgeDays: doc.AgeDays,
		Reviewed: doc.Path == r.inventory.Only, Targets: []facts.Target{},
	}
	if workspace != "" {
		fact.Workspace = r.plan.ProjectName(workspace)
	}
	for _, change := range parsed.Changes {
		t := trial{proposalReader: r, doc: doc, change: change, workspace: workspace}
		target := t.run()
		fact.Targets = append(fact.Targets, target)
		if target.State == facts.TargetUnknown && !r.options.Review && (fact.Reviewed || doc.AgeDays <= recentDays) {
			r.lackEvidence("proposal-target", fmt.Sprintf("The change that %s proposes to %s was not judged: %s.", doc.Path, target.Path, target.Why))
		}
	}
	return fact
}

// belongsToRepository is false for a conversation's proposal, even when its folder is the one that is scanned.
func (s *scan) belongsToRepository(doc *memory.Document) bool {
	name, inStore := memory.Below(s.places.Gemini, doc.Disk)
	return doc.Scope == facts.ScopeWorkspace && (!inStore || !strings.Contains(name, "/brain/"))
}

// workspaceOf returns the folder that a proposal's relative targets start from, or "".
func (r *proposalReader) workspaceOf(doc *memory.Document) string {
	if r.belongsToRepository(doc) {
		return r.places.Root
	}
	conversation, workspace, inConversation := r.conversationOf(doc)
	if workspace != "" || conversation.Workspace != "" || !r.options.Review {
		return workspace
	}
	// Someone who asks for a review stands in the project, unless the file lies in another.
	root, _ := memory.RepoRoot(filepath.Dir(doc.Disk))
	if inConversation || isBelow(root, r.places.Home) {
		root = ""
	}
	return cmp.Or(root, r.places.Start)
}
