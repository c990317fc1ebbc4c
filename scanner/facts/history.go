package facts

// History is what is known about saved conversations, never their bodies.
type History struct {
	// Conversations are sorted by agent, ID and path.
	Conversations []Conversation `json:"conversations,omitempty"`
	// HistoryTotals is absent when the history scope was not scanned.
	HistoryTotals *HistoryTotals `json:"history_totals,omitempty"`
	// RepeatedInstructions are gathered only for the cleanup report.
	RepeatedInstructions []RepeatedInstruction `json:"repeated_instructions,omitempty"`
	// CompactedInstructions and SkillUses are too.
	CompactedInstructions []CompactedInstruction `json:"compacted_instructions,omitempty"`
	SkillUses             []SkillUse             `json:"skill_uses,omitempty"`
}

// ConversationState says what is left of a conversation on disk.
type ConversationState string

// The states of a conversation.
const (
	ConversationOK    ConversationState = "ok"
	ConversationEmpty ConversationState = "empty"
	// ConversationEncrypted and ConversationUnreadable are gaps too. Their side files are still read.
	ConversationEncrypted  ConversationState = "encrypted"
	ConversationUnreadable ConversationState = "unreadable"
	// ConversationSideFilesOnly has logs or artifacts, but not the record that its agent resumes from.
	ConversationSideFilesOnly ConversationState = "side-files-only"
	// ConversationIndexOnly is named by an index, and has no files.
	ConversationIndexOnly ConversationState = "index-only"
	// ConversationListed was found, and its body was not asked for.
	ConversationListed ConversationState = "listed"
)

// Relation is how a conversation came from its parent.
type Relation string

// The relations.
const (
	RelationFork     Relation = "fork"
	RelationSubagent Relation = "subagent"
)

// Conversation is one saved conversation, with all its files in one store.
type Conversation struct {
	Agent string `json:"agent"`
	// AgentName is for people. An agent can have conversations and no other files.
	AgentName string `json:"agent_name"`
	ID        string `json:"id"`
	// Path is the conversation's main file, or the index that names it.
	Path  string            `json:"path"`
	State ConversationState `json:"state"`

	// Title is the stored title, redacted, and TitleSource says where it was stored.
	Title       string `json:"title,omitempty"`
	TitleSource string `json:"title_source,omitempty"`
	// Label stands in for a missing title: the start of the first prompt, redacted.
	Label string `json:"label,omitempty"`

	// Workspace is the folder that the agent worked in, from "~/" where it can be.
	Workspace string `json:"workspace,omitempty"`
	// WorkspaceExists is absent when this machine cannot tell, as for a remote folder.
	WorkspaceExists *bool `json:"workspace_exists,omitempty"`
	// Here is true when the workspace is the scanned repository or lies in it.
	Here bool `json:"here,omitempty"`

	// Steps is absent when the conversation was not read.
	Steps *int `json:"steps,omitempty"`
	// FirstAt and LastAt are RFC 3339 times in UTC, as the agent recorded them.
	FirstAt string `json:"first_at,omitempty"`
	LastAt  string `json:"last_at,omitempty"`
	// AgeDays counts from the last activity, or else from the date of the newest file.
	AgeDays *int `json:"age_days,omitempty"`
	// Bytes is the size on disk of all its files.
	Bytes int64 `json:"bytes"`

	// Parent is the ID of the conversation that this one was forked or spawned from.
	Parent   string   `json:"parent,omitempty"`
	Relation Relation `json:"relation,omitempty"`
	// ParentGone is true when no store of the agent holds the parent any more.
	ParentGone bool `json:"parent_gone,omitempty"`
	// Copies are the paths of the same conversation in the agent's other stores.
	Copies []string `json:"copies,omitempty"`
	// CopyOf is the path of the copy to keep, on each of the others.
	CopyOf string `json:"copy_of,omitempty"`

	// Pinned is true when the person pinned or starred it.
	Pinned bool `json:"pinned,omitempty"`
	// HoldsWorktree is true when removing it may remove a git checkout.
	HoldsWorktree bool `json:"holds_worktree,omitempty"`
	// IsBase is true when another conversation continues from its file.
	IsBase bool `json:"is_base,omitempty"`
	// BaseID is the ID of the conversation from whose file this one continues.
	BaseID string `json:"-"`
	// InUse is true when its agent has marked it as open. Gemini CLI and Cursor leave no such mark.
	InUse bool `json:"in_use,omitempty"`
	// Files are the files and folders that hold nothing but it and its subagents.
	Files []string `json:"files,omitempty"`
	// OnDisk are their absolute paths, in which nothing is masked.
	OnDisk []string `json:"-"`

	// These are lower-case phrases with no full stop, such as "run agy --conversation
	// ID in ~/shop". The first two are absent when its agent has no way to do that.
	HowToOpen   string `json:"how_to_open,omitempty"`
	HowToRename string `json:"how_to_rename,omitempty"`
	HowToRemove string `json:"how_to_remove,omitempty"`
}

// HistoryTotals account for the conversation stores.
type HistoryTotals struct {
	// Read counts the conversations of which some text was read.
	Read int `json:"read"`
	// Files and Bytes are what was read, prompt histories and indexes included.
	Files int   `json:"files"`
	Bytes int64 `json:"bytes"`
	// BinaryFiles counts the pictures and recordings, which are not read. Any other binary file is a gap.
	BinaryFiles int `json:"binary_files,omitempty"`
	// Elsewhere, Older and Excluded count the conversations left out: those not
	// known to be of this repository, those past the age asked for, and those the settings exclude.
	Elsewhere int `json:"elsewhere,omitempty"`
	Older     int `json:"older,omitempty"`
	Excluded  int `json:"excluded,omitempty"`
}

// RepeatedInstruction is a sentence that the person typed in several unrelated conversations.
type RepeatedInstruction struct {
	// Text is the sentence as it was first typed, redacted.
	Text string `json:"text"`
	// Conversations counts them, taking forks and copies of one conversation as one.
	Conversations int `json:"conversations"`
	// Workspace is set when all of them had the same one.
	Workspace string `json:"workspace,omitempty"`
	// HeldBy is the memory file that already says it and can load, if any. Cause is looked for only without one.
	HeldBy string            `json:"held_by,omitempty"`
	Cause  *InstructionCause `json:"cause,omitempty"`
	// Places are the first few conversations, oldest first.
	Places []InstructionPlace `json:"places"`
}

// InstructionPlace is where an instruction was typed.
type InstructionPlace struct {
	Path string `json:"path"`
	Line int    `json:"line,omitempty"`
	Step *int   `json:"step,omitempty"`
	At   string `json:"at,omitempty"`
}
