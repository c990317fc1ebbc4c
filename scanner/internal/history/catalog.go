package history

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"

	"agy-audit/scanner/internal/memory"
)

// Agent is a coding agent that saves conversations.
type Agent struct {
	ID, Name string

	// list adds the agent's conversations. It names each file or folder that may
	// be read, so that a sign-in file is never opened, under whatever new name.
	list func(*lister)
	// advise says how to handle a conversation that the agent can still open.
	advise func(c *Conversation, in string) Advice
}

var agents = []*Agent{
	{"antigravity", "Antigravity", listAntigravity, adviseAntigravity},
	{"claude", "Claude Code", listClaude, adviseClaude},
	{"codex", "Codex", listCodex, adviseCodex},
	{"cursor", "Cursor", listCursor, adviseCursor},
	{"gemini", "Gemini CLI", listGemini, adviseGemini},
}

// Options say where to look.
type Options struct {
	Places memory.Places
	// Agents are IDs. Empty means all.
	Agents []string
	// Excluded says whether the settings leave out a file, given its absolute path.
	Excluded func(path string) bool
	// Shallow leaves out the subfolders of each conversation, which can be vast.
	Shallow bool
}

// Catalog is what the stores hold, as far as folders and indexes tell.
type Catalog struct {
	// Conversations are sorted by agent, ID and path.
	Conversations []*Conversation
	// Shared are the files of no one conversation, such as a prompt history. Each has an owner without an ID.
	Shared []*Conversation
	Gaps   []Gap

	byID map[identity][]*Conversation
	// projects are the workspaces that indexes name, with or without a conversation.
	projects map[string]bool
}

// identity is the same for a conversation's copies in several stores.
type identity struct{ agent, id string }

func (c *Conversation) identity() identity { return identity{c.Agent.ID, c.ID} }

// List finds the conversations. It reads indexes, but no conversation.
func List(ctx context.Context, options Options) *Catalog {
	catalog := &Catalog{byID: map[identity][]*Conversation{}, projects: map[string]bool{}}
	reader := NewReader(ctx, Handlers{})
	reader.depth = Details
	for _, agent := range agents {
		if len(options.Agents) == 0 || slices.Contains(options.Agents, agent.ID) {
			agent.list(&lister{Catalog: catalog, Options: options, agent: agent, reader: reader, refused: map[string]bool{}})
		}
	}
	slices.SortFunc(catalog.Conversations, func(a, b *Conversation) int {
		return cmp.Or(cmp.Compare(a.Agent.ID, b.Agent.ID), cmp.Compare(a.ID, b.ID), cmp.Compare(a.Path(), b.Path()))
	})
	return catalog
}

// Find returns the copies of a conversation.
func (c *Catalog) Find(agent, id string) []*Conversation { return c.byID[identity{agent, id}] }

// Projects returns the local folders that the indexes and the conversations read so far name, sorted.
func (c *Catalog) Projects() (dirs []string) {
	named := maps.Clone(c.projects)
	for _, conversation := range c.Conversations {
		for _, workspace := range conversation.Workspaces {
			named[workspace] = true
		}
	}
	for workspace := range named {
		if dir, ok := Local(workspace); ok {
			dirs = append(dirs, filepath.Clean(dir))
		}
	}
	slices.Sort(dirs)
	return dirs
}
