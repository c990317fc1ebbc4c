package history

import (
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
)

// Advice says how to handle a conversation, in lower-case phrases. What cannot be done is left empty.
type Advice struct{ Open, Rename, Remove string }

// Advice tells how to do it in the conversation's own agent, and by hand where the agent has no way.
func (c *Conversation) Advice(places memory.Places) (advice Advice) {
	switch c.State() {
	case facts.ConversationIndexOnly:
		return Advice{Remove: "delete the entry from the list of conversations in " + c.Agent.Name + ", if it shows there"}
	case facts.ConversationSideFilesOnly:
	default:
		if c.Relation != facts.RelationSubagent && c.Agent.Advise != nil {
			advice = c.Agent.Advise(c, c.startFolder(places))
		}
	}
	if advice.Remove == "" {
		names := make([]string, len(c.Parts))
		for i, part := range c.Parts {
			names[i] = places.InHome(part)
		}
		advice.Remove = "close " + c.Agent.Name + " and delete " + strings.Join(names, " and ")
	}
	return advice
}

// startFolder is " in FOLDER" if the agent can still be started where the conversation was held, and else "".
func (c *Conversation) startFolder(places memory.Places) string {
	if exists, _ := c.WorkspaceExists(); exists {
		return " in " + ShowWorkspace(places, c.Workspaces[0])
	}
	return ""
}

// ShowWorkspace names a workspace as the reports do.
func ShowWorkspace(places memory.Places, workspace string) string {
	if dir, ok := Local(workspace); ok {
		return places.InHome(dir)
	}
	return workspace
}
