package history

import (
	"maps"
	"path/filepath"
	"slices"
)

// Agent is a coding agent that saves conversations.
type Agent struct {
	ID, Name string
	// TitleSources are the places that a title can come from, weakest first, if there are several.
	TitleSources []string
	// OwnKeys are the JSON keys, with quotes and colon, under which it keeps keys of its own. They are no one's leak.
	OwnKeys []string
	// Advise, if set, says how to handle a conversation that it can still open. in is " in FOLDER", or empty.
	Advise func(c *Conversation, in string) Advice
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

// NewCatalog returns an empty catalog.
func NewCatalog() *Catalog {
	return &Catalog{byID: map[identity][]*Conversation{}, projects: map[string]bool{}}
}

// Add adds a conversation that has an ID.
func (c *Catalog) Add(conversation *Conversation) {
	c.Conversations = append(c.Conversations, conversation)
	c.byID[conversation.identity()] = append(c.byID[conversation.identity()], conversation)
}

// AddProject notes a workspace that an index names.
func (c *Catalog) AddProject(workspace string) { c.projects[workspace] = true }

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
