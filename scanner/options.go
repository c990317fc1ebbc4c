package scanner

import (
	"time"

	"agy-audit/scanner/facts"
)

// Options say what to scan. Path, Home and Now are required.
type Options struct {
	// Path is a folder, or a single file to judge alone.
	Path string
	// Further are more files to judge, where Path is one.
	Further []string
	// Skill says that Path is a skill, a pack of skills or a plugin to vet. Every file in it is then read, even if it is a repository of its own.
	Skill bool
	Home  string
	// GeminiDir stands in for ~/.gemini.
	GeminiDir string
	// Getenv finds agent folders that were moved, such as by CODEX_HOME. Nil finds none.
	Getenv func(string) string
	Now    time.Time

	// Drafts are read as if they were saved at their absolute paths, in the workspace or the home.
	// Nil bytes stand for a deleted file. Nothing is written.
	Drafts map[string][]byte
	// Commit, if set, is a revision from which the workspace is read, in place of the work tree.
	// Drafts lie on top of it.
	Commit string
	// Before marks the earlier side of a comparison. Path may then be a file that is not there, and a Commit
	// is read as it would lie in this work tree: with its line ends, and beside the files that git ignores.
	Before bool

	// Scopes and Agents narrow the scan. Empty means all scopes, and the agents that are detected.
	Scopes []facts.Scope
	Agents []string
	// Exclude holds doublestar patterns over the paths that reports show.
	Exclude []string
	// Limits override the agents' limits, by agent ID and limit name.
	Limits map[string]map[string]int
	// RepoAgents, RepoExclude and RepoLimits come from the repository, so they apply to its files only.
	RepoAgents  []string
	RepoExclude []string
	RepoLimits  map[string]map[string]int
	// ForFile adds to the start contexts what working on this file would bring in.
	// It is relative to the repository's root, with "/".
	ForFile string
	// LoadingOnly stops after the contexts are known: no git, no conversations.
	LoadingOnly bool
	// Loaded, if set, is shown the facts of files, contexts and config before the slower stages run. It must not keep them.
	Loaded func(*facts.Inventory)

	HistoryOptions
	SecretOptions
	ProposalOptions
}

// HistoryOptions say which conversations to read.
type HistoryOptions struct {
	// Here keeps only the conversations of the scanned repository.
	Here bool
	// NewerThan, if set, keeps only the conversations active within that time.
	NewerThan time.Duration
	// SkipBodies lists conversations and proposals without reading what was said.
	SkipBodies bool
	// Cleanup also gathers the facts that only the cleanup report needs.
	Cleanup bool
	// Progress, if set, is told how many bytes have been read. It is called from one goroutine at a time.
	Progress func(done, total int64)
}

// SecretOptions tune secret detection.
type SecretOptions struct {
	// RulesFile is the user's gitleaks TOML, which adds rules and allowlists.
	RulesFile string
	// DismissalsFile holds the secrets that the user has dismissed. It need not exist.
	DismissalsFile string
	// Trails, if set, links this scan's secrets to the conversations that earlier scans read.
	Trails *Trails
	// Copies, if set, keeps what it takes to find every copy of this scan's secrets.
	Copies *Copies
	// SkipCommits leaves git's history out of the search for secrets.
	SkipCommits bool
}

// ProposalOptions narrow a scan to one /learn proposal.
type ProposalOptions struct {
	// Review judges one proposal alone, whatever its age: ReviewFile, or else the newest.
	Review bool
	// ReviewFile may have any name and lie anywhere.
	ReviewFile string
}
