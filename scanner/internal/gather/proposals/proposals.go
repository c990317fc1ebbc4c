// Package proposals is the stage that finds what each /learn proposal would change, and what would follow.
package proposals

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/agents"
	"agy-audit/scanner/internal/gather"
	"agy-audit/scanner/internal/gather/conversations"
	"agy-audit/scanner/internal/gather/wording"
	"agy-audit/scanner/internal/git"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/proposal"
	"agy-audit/scanner/internal/prose"
)

const (
	// mostTrials bounds how often one scan models the loading anew. The newest proposals go first.
	mostTrials = 50
	// recentDays is the age up to which a scan says that it could not judge a proposal.
	recentDays = 14
)

// Request is what the stage needs. It changes none of it.
type Request struct {
	Plan      memory.Plan
	Documents []*memory.Document
	// Loading is how the scan loaded the agents' files. A trial does the same, in a store of its own.
	Loading agents.Request
	// Owners gives the conversation in which a proposal was made.
	Owners       map[*memory.Document]conversations.Owner
	Projects     *wording.Projects
	Repositories *git.Repositories
	// Redact masks whatever only looks like a credential, in a title.
	Redact func(string) string
}

// Result is what the stage found.
type Result struct {
	// Prose has the proposals, and the signs of one project in what they propose for a global file.
	facts.Prose
	gather.Omissions
}

// AddTo returns what the wording stage found, together with the result's own facts.
func (r Result) AddTo(worded facts.Prose) facts.Prose {
	worded.Proposals = r.Proposals
	worded.ProjectClues = slices.Concat(r.ProjectClues, worded.ProjectClues)
	worded.DoubtedClues = slices.Concat(r.DoubtedClues, worded.DoubtedClues)
	return worded
}

// stage is one run of Read.
type stage struct {
	Request
	Result
	trials int
}

// Read follows each proposed change to its target, and tries it there as a draft.
func Read(request Request) Result {
	s := &stage{Request: request}
	for _, doc := range NewestFirst(s.Plan, s.Documents) {
		s.Proposals = append(s.Proposals, s.read(doc))
	}
	return s.Result
}

func (s *stage) read(doc *memory.Document) facts.Proposal {
	parsed, workspace := proposal.Parse(doc.Text), s.workspaceOf(doc)
	fact := facts.Proposal{
		Path: doc.Path, Title: prose.Excerpt(s.Redact(parsed.Title)), AgeDays: doc.AgeDays,
		Reviewed: s.Plan.Only != "", Tracked: s.isTracked(doc), Targets: []facts.Target{},
	}
	if workspace != "" {
		fact.Workspace = s.Plan.ProjectName(workspace)
	}
	for _, change := range parsed.Changes {
		t := trial{stage: s, Places: s.Plan.Places, doc: doc, change: change, workspace: workspace}
		target := t.run()
		fact.Targets = append(fact.Targets, target)
		if target.State == facts.TargetUnknown && !s.Plan.Review && (fact.Reviewed || doc.AgeDays <= recentDays) {
			s.LackEvidence("proposal-target", fmt.Sprintf("The change that %s proposes to %s was not judged: %s.", doc.Path, target.Path, target.Why))
		}
	}
	return fact
}

// isTracked is false for a reviewed file of another name, which may well belong in git.
func (s *stage) isTracked(doc *memory.Document) bool {
	if !s.Plan.InGit || doc.Scope != facts.ScopeWorkspace || !memory.IsProposal(path.Base(doc.Path)) {
		return false
	}
	name, _ := memory.Below(s.Plan.Root, doc.Disk)
	repository := s.Repositories.Open(s.Plan.Root)
	if s.Plan.Commit != "" {
		id, _ := repository.Lookup(s.Plan.Commit, name) // the plan has read the whole tree
		return id != ""
	}
	index, err := repository.Index()
	if err != nil {
		s.LackEvidence("no-git-index", "Git could not list the tracked files, so a committed proposal may have been missed.")
	}
	return slices.ContainsFunc(index, func(file git.Staged) bool { return file.Path == name })
}

// belongsToRepository is false for a conversation's proposal, even when its folder is the one that is scanned.
func (s *stage) belongsToRepository(doc *memory.Document) bool {
	name, inStore := memory.Below(s.Plan.Gemini, doc.Disk)
	return doc.Scope == facts.ScopeWorkspace && (!inStore || !strings.Contains(name, "/brain/"))
}

// workspaceOf returns the folder that a proposal's relative targets start from, or "".
func (s *stage) workspaceOf(doc *memory.Document) string {
	if s.belongsToRepository(doc) {
		return s.Plan.Root
	}
	owner, inConversation := s.Owners[doc]
	if owner.Folder != "" || owner.Workspace != "" || !s.Plan.Review {
		return owner.Folder
	}
	// Someone who asks for a review stands in the project, unless the file lies in another.
	root, _ := s.Plan.Source.RepoRoot(filepath.Dir(doc.Disk))
	if inConversation || root != "" && s.Plan.IsTooWide(root) {
		root = ""
	}
	return cmp.Or(root, s.Plan.Start)
}
