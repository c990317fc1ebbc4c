// Package history turns a saved conversation into a stream of decoded text, in which nothing is
// masked yet. Where each agent saves them, and what its records mean, is in package formats.
package history

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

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

	Format Format
	// CutMark is what follows a field that this log cuts short, when another log has it whole.
	CutMark string
	// opened and failed tell how the last attempt to read it went.
	opened, failed bool
}

// Format reads one kind of file, as deeply as the reader asks.
type Format func(*Reader, *File) error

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
	// InUse is true when its agent has marked it as open.
	InUse bool

	// Store is the folder of the agent's data, and Parts are the files and folders that make up the conversation.
	Store string
	Parts []string
	// Record is the file that the agent resumes from.
	Record    *File
	Encrypted bool
	// MayHaveRecord is true when the place for its record could not be looked at.
	MayHaveRecord bool
	// Index is a shared file that names the conversation, with the date it gives.
	Index     string
	IndexedAt time.Time
	// InIndex is true when that shared file, Holder, holds the conversation itself.
	InIndex bool
	Holder  *File
	// steps counts them by source, so that reading a file twice or in two copies counts once.
	steps map[string]int
	// LogSteps are the step numbers in the logs, which stand in for a record that cannot be read.
	LogSteps map[int]bool
	// Spawned is true when the record itself says that this is a subagent, which outweighs a fork.
	Spawned bool
	// Base is the ID of the conversation whose file this one continues.
	Base  string
	depth Depth
}

// Path is the main file: the record, or else the best side file, or else the index.
func (c *Conversation) Path() string {
	switch {
	case c.Record != nil:
		return c.Record.Path
	case len(c.Files) > 0:
		return c.Files[0].Path
	case len(c.Parts) > 0:
		return c.Parts[0]
	}
	return c.Index
}

// Sidecars are the endings of the files that belong to a database.
var Sidecars = []string{"-wal", "-shm", "-journal"}

// OnDisk returns the files and folders that hold this conversation and no other but its subagents, sorted.
func (c *Conversation) OnDisk() []string {
	paths := slices.Clone(c.Parts)
	for _, part := range c.Parts {
		if filepath.Ext(part) != ".db" {
			continue
		}
		for _, suffix := range Sidecars {
			if _, err := os.Lstat(part + suffix); err == nil {
				paths = append(paths, part+suffix)
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Steps returns the number of steps, if it is known.
func (c *Conversation) Steps() (n int, known bool) {
	for _, count := range c.steps {
		n += count
	}
	if n == 0 && len(c.LogSteps) > 0 {
		return len(c.LogSteps), true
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
	case c.InIndex && known && steps == 0:
		return facts.ConversationEmpty
	case c.InIndex:
		return facts.ConversationOK
	case c.Record == nil && c.MayHaveRecord:
		return facts.ConversationUnreadable
	case c.Record == nil && len(c.Parts) == 0:
		return facts.ConversationIndexOnly
	case c.Record == nil:
		return facts.ConversationSideFilesOnly
	case c.Encrypted:
		return facts.ConversationEncrypted
	case c.Record.failed:
		return facts.ConversationUnreadable
	case c.Record.Skip || c.depth < Details:
		return facts.ConversationListed
	case known && steps == 0 && c.Record.Size <= largestEmpty:
		return facts.ConversationEmpty
	}
	return facts.ConversationOK
}

// WasRead says whether any of its text was read.
func (c *Conversation) WasRead() bool {
	return c.InIndex && c.Holder.wasSearched() || slices.ContainsFunc(c.Files, (*File).wasSearched)
}

func (f *File) wasSearched() bool { return f.opened && !f.failed }

// Excluded says whether the settings leave out all its files.
func (c *Conversation) Excluded() bool {
	return len(c.Files) > 0 && !slices.ContainsFunc(c.Files, func(f *File) bool { return !f.Skip })
}

// Modified is the date of its newest file, or zero if it has none.
func (c *Conversation) Modified() (newest time.Time) {
	for _, f := range c.Files {
		newest = Latest(newest, f.Modified)
	}
	return newest
}

// Active is the time of its last activity, from the best source that there is.
func (c *Conversation) Active() time.Time {
	if recorded := Latest(c.Last, c.IndexedAt); !recorded.IsZero() {
		return recorded
	}
	return Latest(c.First, c.Modified())
}

// SetTitle keeps the title from the strongest source, and of those the newest.
func (c *Conversation) SetTitle(title, source string) {
	title = strings.TrimSpace(title)
	if title != "" && slices.Index(c.Agent.TitleSources, source) >= slices.Index(c.Agent.TitleSources, c.TitleSource) {
		c.Title, c.TitleSource = clip(title, longestKept), source
	}
}

// SetFirstPrompt keeps the first text that it is given.
func (c *Conversation) SetFirstPrompt(text string) {
	if c.FirstPrompt == "" {
		c.FirstPrompt = clip(strings.TrimSpace(text), longestKept)
	}
}

// SetWorkspaces takes the record's own word on its folders, over any index's.
func (c *Conversation) SetWorkspaces(locations ...string) {
	if folders := workspaces(locations); len(folders) > 0 {
		c.Workspaces = folders
	}
}

// GuessWorkspaces takes an index's word on its folders, if nothing better is known.
func (c *Conversation) GuessWorkspaces(locations ...string) {
	if len(c.Workspaces) == 0 {
		c.SetWorkspaces(locations...)
	}
}

// SetParent ignores an ID that is empty or the conversation's own.
func (c *Conversation) SetParent(id string, relation facts.Relation) {
	if id != "" && id != c.ID {
		c.Parent, c.Relation = id, relation
	}
}

// SetSteps gives the count of one source. The counts of different sources add up.
func (c *Conversation) SetSteps(source string, n int) {
	if c.steps == nil {
		c.steps = map[string]int{}
	}
	c.steps[source] = n
}

// SawTime widens the span of the conversation's activity.
func (c *Conversation) SawTime(at time.Time) {
	if at.IsZero() {
		return
	}
	if c.First.IsZero() || at.Before(c.First) {
		c.First = at
	}
	c.Last = Latest(c.Last, at)
}

// longestKept bounds a title or first prompt, which can be megabytes long.
const longestKept = 2 << 10

// clip shortens text between words, as part of a key would no longer be seen as one and redacted.
func clip(text string, most int) string {
	if len(text) > most {
		text = text[:max(0, strings.LastIndexFunc(text[:most], func(r rune) bool {
			return unicode.IsSpace(r) || r > unicode.MaxASCII
		}))]
	}
	return strings.Clone(text)
}

// Latest returns the later of two times.
func Latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
