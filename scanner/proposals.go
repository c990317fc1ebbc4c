package scanner

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/git"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/proposal"
	"agy-audit/scanner/internal/prose"
	"agy-audit/scanner/internal/scope"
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
	projects func() *scope.Projects
	trials   int
}

// readProposals finds what each proposal would change, and what would follow.
func (s *scan) readProposals(ctx context.Context) error {
	docs, err := s.proposalsToRead()
	if err != nil {
		return err
	}
	r, tracked := proposalReader{scan: s, projects: s.projects()}, s.trackedAmong(ctx, docs)
	for _, doc := range docs {
		fact := r.read(doc)
		fact.Tracked = tracked[doc.Path]
		s.inventory.Proposals = append(s.inventory.Proposals, fact)
	}
	return nil
}

// proposalsToRead returns the proposals, newest first, or only the one to judge alone.
func (s *scan) proposalsToRead() ([]*memory.Document, error) {
	if s.options.ReviewFile != "" {
		return s.openForReview(s.options.ReviewFile)
	}
	var docs []*memory.Document
	written := map[*memory.Document]time.Time{}
	for _, doc := range s.store.Documents() {
		// Earlier revisions are proposals too, under longer names.
		isLatest := doc.Kind == facts.KindProposal && memory.IsProposal(filepath.Base(doc.Path))
		if !isLatest || s.only != "" && doc.Path != s.inventory.Only {
			continue
		}
		if info, err := os.Stat(doc.Disk); err == nil {
			written[doc] = info.ModTime()
		}
		docs = append(docs, doc)
	}
	slices.SortStableFunc(docs, func(a, b *memory.Document) int { return written[b].Compare(written[a]) })
	switch {
	case !s.options.Review:
		return docs, nil
	case len(docs) == 0:
		return s.narrowToNothing()
	}
	return s.narrowTo(docs[0])
}

// narrowToNothing names a proposal that is not there, so that a review judges no other file.
func (s *scan) narrowToNothing() ([]*memory.Document, error) {
	const absent = "learning_proposal.md"
	s.only, s.plan.Only, s.inventory.Only = absent, absent, absent
	return nil, nil
}

func (s *scan) narrowTo(doc *memory.Document) ([]*memory.Document, error) {
	if doc.Problem != nil {
		return nil, fmt.Errorf("cannot review %s: %s", doc.Path, doc.Problem.Detail)
	}
	s.only, s.plan.Only, s.inventory.Only = doc.Disk, doc.Disk, doc.Path
	return []*memory.Document{doc}, nil
}

func (s *scan) openForReview(name string) ([]*memory.Document, error) {
	_, file, err := locate(s.plan.Source, name)
	if err != nil {
		return nil, err
	}
	if file == "" {
		return nil, fmt.Errorf("cannot review %s: it is a folder, not a proposal", name)
	}
	within := facts.ScopeHistory
	if isBelow(s.places.Root, file) && !isBelow(s.places.Gemini, file) {
		within = facts.ScopeWorkspace
	}
	if !s.covers(within) {
		return s.narrowToNothing()
	}
	doc := s.store.Open(file, within, facts.KindProposal)
	if doc == nil {
		return nil, fmt.Errorf("cannot review %s: the settings exclude it", name)
	}
	return s.narrowTo(doc)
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
		fact.Workspace = r.projectName(workspace)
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
