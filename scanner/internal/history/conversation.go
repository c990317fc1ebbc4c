// Package history finds the conversations that agents have saved, and turns
// each into a stream of decoded text. Nothing here is redacted yet.
package history

import (
	"slices"
	"strings"
	"time"

	"agy-audit/scanner/facts"
)

// File is a file that the allow-list names.
type File struct {
	Path string
	// Size and Modified include a database's journal.
	Size     int64
	Modified time.Time
	// IsProposal marks a /learn proposal or an earlier revision of one.
	IsProposal bool
	// Skip keeps the file from being opened.
	Skip bool
	// Conversation is the file's owner. For a shared file it has an Agent and no ID.
	Conversation *Conversation

	format format
	// abridged marks a log that cuts long fields, when another log has them whole.
	abridged bool
	// opened and failed tell how the last attempt to read it went.
	opened, failed bool
}

// format reads one kind of file, as deeply as the reader asks.
type format func(*Reader, *File) error

// Conversation is one conversation in one store. Reading it fills in the details.
type Conversation struct {
	Agent *Agent
	ID    string
	Files []*File
	// Bytes also counts the files that are not read, such as a worktree's.
	Bytes int64

	Title, TitleSource string
	// FirstPrompt is what the person typed first, or an index's preview of it.
	FirstPrompt string
	// Workspaces are paths with "/", or the URIs of remote folders.
	Workspaces  []string
	First, Last time.Time

	Parent     string
	Relation   facts.Relation
	ParentGone bool
	// Copies have the same ID in other stores. CopyOf is the one to keep, if that is not this one.
	Copies []*Conversation
	CopyOf *Conversation

	Pinned, HoldsWorktree, IsBase bool

	// store is the folder of the agent's data, and parts are the files and folders that make up the conversation.
	store string
	parts []string
	// record is the file that the agent resumes from.
	record    *File
	encrypted bool
	// mayHaveRecord is true when the place for its record could not be looked at.
	mayHaveRecord bool
	// index is a shared file that names the conversation, with the date it gives.
	index   string
	indexed time.Time
	// inIndex is true when that shared file holds the conversation itself.
	inIndex bool
	// steps counts them by source, so that reading a file twice or in two copies counts once.
	steps map[string]int
	// logSteps are the step numbers in the logs, which stand in for a record that cannot be read.
	logSteps map[int]bool
	// spawned is true when the record itself says that this is a subagent, which outweighs a fork.
	spawned bool
	// base is the ID of the conversation whose file this one continues.
	base  string
	depth Depth
}

// Path is the main file: the record, or else the best side file, or else the index.
func (c *Conversation) Path() string {
	switch {
	case c.record != nil:
		return c.record.Path
	case len(c.Files) > 0:
		return c.Files[0].Path
	case len(c.parts) > 0:
		return c.parts[0]
	}
	return c.index
}

// Steps returns the number of steps, if it is known.
func (c *Conversation) Steps() (n int, known bool) {
	for _, count := range c.steps {
		n += count
	}
	if n == 0 && len(c.logSteps) > 0 {
		return len(c.logSteps), true
	}
	return n, c.steps != nil
}

// largestEmpty is well above the size of any agent's empty record. A larger one
// in which we see no steps is more likely to be in a format that we do not know.
const largestEmpty = 256 << 10

// State says what is left of the conversation.
func (c *Conversation) State() facts.ConversationState {
	steps, known := c.Steps()
	switch {
	case c.inIndex && known && steps == 0:
		return facts.ConversationEmpty
	case c.inIndex:
		return facts.ConversationOK
	case c.record == nil && c.mayHaveRecord:
		return facts.ConversationUnreadable
	case c.record == nil && len(c.parts) == 0:
		return facts.ConversationIndexOnly
	case c.record == nil:
		return facts.ConversationSideFilesOnly
	case c.encrypted:
		return facts.ConversationEncrypted
	case c.record.failed:
		return facts.ConversationUnreadable
	case c.record.Skip || c.depth < Details:
		return facts.ConversationListed
	case known && steps == 0 && c.record.Size <= largestEmpty:
		return facts.ConversationEmpty
	}
	return facts.ConversationOK
}

// WasRead says whether any of its text was read.
func (c *Conversation) WasRead() bool {
	return c.inIndex || slices.ContainsFunc(c.Files, func(f *File) bool { return f.opened && !f.failed })
}

// Excluded says whether the settings leave out all its files.
func (c *Conversation) Excluded() bool {
	return len(c.Files) > 0 && !slices.ContainsFunc(c.Files, func(f *File) bool { return !f.Skip })
}

// Modified is the date of its newest file, or zero if it has none.
func (c *Conversation) Modified() (newest time.Time) {
	for _, f := range c.Files {
		newest = latest(newest, f.Modified)
	}
	return newest
}

// Active is the time of its last activity, from the best source that there is.
func (c *Conversation) Active() time.Time {
	if recorded := latest(c.Last, c.indexed); !recorded.IsZero() {
		return recorded
	}
	return latest(c.First, c.Modified())
}

// titleSources are the places that a title can come from, weakest first within each agent.
var titleSources = []string{
	"checkpoint", "checkpoint-title", "metadata", "summaries", "annotation", // Antigravity
	"summary", "ai-title", "custom-title", // Claude Code, Gemini CLI
	"threads", "thread_name_updated", "session_index", // Codex
	"meta", // Cursor
}

// setTitle keeps the title from the strongest source, and of those the newest.
func (c *Conversation) setTitle(title, source string) {
	title = strings.TrimSpace(title)
	if title != "" && slices.Index(titleSources, source) >= slices.Index(titleSources, c.TitleSource) {
		c.Title, c.TitleSource = clip(title, longestKept), source
	}
}

func (c *Conversation) setFirstPrompt(text string) {
	if c.FirstPrompt == "" {
		c.FirstPrompt = clip(strings.TrimSpace(text), longestKept)
	}
}

// setWorkspaces takes the record's own word on its folders, over any index's.
func (c *Conversation) setWorkspaces(locations ...string) {
	if folders := workspaces(locations); len(folders) > 0 {
		c.Workspaces = folders
	}
}

// guessWorkspaces takes an index's word on its folders, if nothing better is known.
func (c *Conversation) guessWorkspaces(locations ...string) {
	if len(c.Workspaces) == 0 {
		c.setWorkspaces(locations...)
	}
}

func (c *Conversation) setParent(id string, relation facts.Relation) {
	if id != "" && id != c.ID {
		c.Parent, c.Relation = id, relation
	}
}

func (c *Conversation) setSteps(source string, n int) {
	if c.steps == nil {
		c.steps = map[string]int{}
	}
	c.steps[source] = n
}

// sawTime widens the span of the conversation's activity.
func (c *Conversation) sawTime(at time.Time) {
	if at.IsZero() {
		return
	}
	if c.First.IsZero() || at.Before(c.First) {
		c.First = at
	}
	c.Last = latest(c.Last, at)
}
