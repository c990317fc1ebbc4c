// Package cleanup assembles, compares, merges and stores the cleanup report.
//
// The JSON form of Report is what users save, and every format renders from it.
// Fields may be added; none may be renamed, removed or given another meaning
// without a new Version.
package cleanup

import (
	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

// Version is the version of the saved report that this program writes.
const Version = 1

// Report is the audit of a home folder and any number of repositories.
// An item with no Repository belongs to the home folder.
type Report struct {
	Version int `json:"version"`
	// Date is the day of the audit, as 2006-01-02; of the newest one, in a merged report.
	Date string `json:"date"`
	// Actions follow from the rest, and are worked out again when reports are merged.
	Actions       []Action       `json:"actions"`
	Changes       *Changes       `json:"changes,omitempty"`
	Findings      []Finding      `json:"findings"`
	Secrets       []Secret       `json:"secrets"`
	Contexts      []Context      `json:"contexts"`
	Conversations []Conversation `json:"conversations"`
	Gaps          []Gap          `json:"gaps"`
	Repositories  []Repository   `json:"repositories"`
	// Skills is absent when no conversations were read. The unused come first, and then the dearest.
	Skills []Skill `json:"skills,omitempty"`
	// Home is absent when neither global files nor conversations were read.
	Home *Coverage `json:"home,omitempty"`
	// Agents maps the agents' IDs to their names.
	Agents  map[string]string `json:"agents,omitempty"`
	Notices []Notice          `json:"notices,omitempty"`
	// Roles holds what the findings' policies declare, by ID, so that merging and comparing need no policies.
	Roles map[string]finding.Role `json:"roles,omitempty"`
}

// Repository is a project that was audited, or that could not be.
type Repository struct {
	// Name is unique in its report.
	Name string `json:"name"`
	// Path is absent when the user gave the name.
	Path string `json:"path,omitempty"`
	// Problem says why it was not audited.
	Problem  string    `json:"problem,omitempty"`
	Coverage *Coverage `json:"coverage,omitempty"`
	// Secrets counts those in its files and commits, and Pushed those of them that a remote branch holds.
	Secrets int `json:"secrets,omitempty"`
	Pushed  int `json:"pushed,omitempty"`
}

// Coverage says what an audit looked at, so that a finding which is merely out
// of sight is not taken for fixed.
type Coverage struct {
	Files  int           `json:"files"`
	Scopes []facts.Scope `json:"scopes"`
	// Policies are the IDs of those that ran.
	Policies []string `json:"policies"`
	// Start is the folder or file that was scanned, unless that was the repository's root.
	Start string `json:"start,omitempty"`
	// Agents is set when only these were asked for.
	Agents []string `json:"agents,omitempty"`
	// Exclude holds the patterns of the paths that were left out.
	Exclude []string `json:"exclude,omitempty"`
	// ConversationsLeftOut counts those that --here, --newer-than or an exclude kept out.
	ConversationsLeftOut int `json:"conversations_left_out,omitempty"`
	// MissingEvidence holds the kinds of proof that were not to be had.
	MissingEvidence []string `json:"missing_evidence,omitempty"`
	// DismissedOnDisk counts the dismissed secrets that conversations still hold.
	DismissedOnDisk int `json:"dismissed_on_disk,omitempty"`
	// Reports counts the merged reports that each brought a home folder.
	Reports int `json:"reports,omitempty"`
	// Hidden holds the fingerprints that a baseline, a waiver or a dismissal hides.
	Hidden []string `json:"hidden,omitempty"`
	// Date is set when saved reports are merged: the day of this part's audit, or of the oldest that brought
	// the home folder. Old is true if that is over a week before the report's.
	Date string `json:"date,omitempty"`
	Old  bool   `json:"old,omitempty"`
	// Flags are those that another command needs to see the same files, by name.
	Flags map[string]string `json:"flags,omitempty"`
}

// Finding is an active finding and where it belongs.
type Finding struct {
	Repository string      `json:"repository,omitempty"`
	Scope      facts.Scope `json:"scope,omitempty"`
	finding.Finding
	// New is true when the earlier report of a comparison did not have it.
	New bool `json:"new,omitempty"`

	// role is saved once for each policy, in the report's Roles.
	role finding.Role
}

// Gap is something that was not read.
type Gap struct {
	Repository string `json:"repository,omitempty"`
	facts.Gap
}

// Notice is a sentence on what limits the report.
type Notice struct {
	Repository string `json:"repository,omitempty"`
	Message    string `json:"message"`
}

// ActionKind names a sort of work.
type ActionKind string

// The kinds of action, in the order in which a report gives them.
const (
	RotateKeys       ActionKind = "rotate-keys"
	ReviewAutomation ActionKind = "review-automation"
	LoadRules        ActionKind = "load-rules"
	SaveTokens       ActionKind = "save-tokens"
	CorrectText      ActionKind = "correct-text"
	FreeDisk         ActionKind = "free-disk"
	MakeRules        ActionKind = "make-rules"
)

// Action is one piece of work and what it gains.
type Action struct {
	Kind ActionKind `json:"kind"`
	// Count is the number of secrets, files, findings, conversations or instructions.
	Count int `json:"count"`
	// Tokens estimates the always-on text that can go, and Bytes is the disk that can be freed.
	Tokens int   `json:"tokens,omitempty"`
	Bytes  int64 `json:"bytes,omitempty"`
	// Fixable counts the findings that the fix command can mend.
	Fixable int `json:"fixable,omitempty"`
	// Pushed counts the secrets that a remote branch holds.
	Pushed int `json:"pushed,omitempty"`
	// First holds the few places to start with.
	First    []Task    `json:"first"`
	Commands []Command `json:"commands,omitempty"`
}

// Command is a line for a shell, which works from any folder unless its Purpose names one.
type Command struct {
	Purpose string `json:"purpose"`
	Line    string `json:"line"`
}

// Task is one place where an action applies.
type Task struct {
	Repository string `json:"repository,omitempty"`
	finding.Place
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`
	// Bytes is the disk that it frees.
	Bytes int64 `json:"bytes,omitempty"`
	// Exposure is that of its secret.
	Exposure Exposure `json:"exposure,omitempty"`
}

// Secret is the trail of one secret, never its value.
type Secret struct {
	// Story is that of its findings.
	Story string `json:"story"`
	// Name, Prefix and Length tell it from others. The prefix is the provider's fixed one.
	Name     string           `json:"name"`
	Prefix   string           `json:"prefix,omitempty"`
	Length   int              `json:"length,omitempty"`
	Severity finding.Severity `json:"severity"`
	// Trail is in time order, and never empty. More counts the copies that it leaves out.
	Trail []Sighting `json:"trail"`
	More  int        `json:"more,omitempty"`
	// Exposure is that of the trail's worst place.
	Exposure Exposure  `json:"exposure,omitempty"`
	Commands []Command `json:"commands,omitempty"`
}

// Sighting is one place on a secret's trail.
type Sighting struct {
	Repository string       `json:"repository,omitempty"`
	Holder     facts.Holder `json:"holder"`
	finding.Place
	Date string `json:"date,omitempty"`
	// Author and Title are set in a conversation, Commit and Remote in a commit.
	Author string `json:"author,omitempty"`
	Title  string `json:"title,omitempty"`
	Commit string `json:"commit,omitempty"`
	Remote string `json:"remote,omitempty"`
}

// Context is what one agent always loads when started in one folder.
type Context struct {
	Repository string `json:"repository,omitempty"`
	Agent      string `json:"agent"`
	Folder     string `json:"folder"`
	// Tokens and LimitTokens are estimates. An agent with no known total has no limit.
	Tokens      int `json:"tokens"`
	LimitTokens int `json:"limit_tokens,omitempty"`
	// Files are the always-on ones, largest first.
	Files []ContextFile `json:"files"`
}

// ContextFile is one file's share of a context.
type ContextFile struct {
	Path   string     `json:"path"`
	Tokens int        `json:"tokens"`
	Fate   facts.Fate `json:"fate"`
}

// Conversation is one saved conversation.
type Conversation struct {
	Agent string `json:"agent"`
	ID    string `json:"id"`
	Title string `json:"title,omitempty"`
	// Label stands in for a missing title.
	Label     string                  `json:"label,omitempty"`
	Workspace string                  `json:"workspace,omitempty"`
	Path      string                  `json:"path"`
	State     facts.ConversationState `json:"state"`
	// Steps is absent when the conversation was not read.
	Steps    *int           `json:"steps,omitempty"`
	FirstAt  string         `json:"first_at,omitempty"`
	LastAt   string         `json:"last_at,omitempty"`
	AgeDays  *int           `json:"age_days,omitempty"`
	Parent   string         `json:"parent,omitempty"`
	Relation facts.Relation `json:"relation,omitempty"`
	Bytes    int64          `json:"bytes"`
	// Files are all the files and folders that hold nothing but it and its subagents.
	Files []string `json:"files,omitempty"`
	// Marks are the cleanup policies' verdicts: old, orphaned, copy, fork, empty, untitled.
	Marks []string `json:"marks,omitempty"`
	// Keep is why it must not be removed: pinned, worktree or base.
	Keep string `json:"keep,omitempty"`
	// Removable is true when it is suggested for removal.
	Removable bool `json:"removable,omitempty"`
	// HowToRemove is absent on one that must be kept.
	HowToRemove string `json:"how_to_remove,omitempty"`
}

// Changes is a comparison with an earlier report.
type Changes struct {
	// Since is the earlier report's date.
	Since string `json:"since"`
	// New counts the findings marked as new.
	New   int       `json:"new"`
	Fixed []Finding `json:"fixed"`
	// Hidden counts the earlier findings that are now baselined, waived or dismissed,
	// and Unchecked those that this audit did not look for. Neither is fixed.
	Hidden    int          `json:"hidden"`
	Unchecked int          `json:"unchecked"`
	Budgets   []BudgetMove `json:"budgets"`
	// Moved counts the earlier findings whose secret is, or may be, in another place. They are not fixed either.
	Moved int `json:"moved,omitempty"`
}

// BudgetMove is a context whose always-on text grew or shrank, in tokens.
type BudgetMove struct {
	Repository string `json:"repository,omitempty"`
	Agent      string `json:"agent"`
	Folder     string `json:"folder"`
	Before     int    `json:"before"`
	After      int    `json:"after"`
}
