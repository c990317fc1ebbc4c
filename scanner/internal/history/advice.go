package history

import (
	"slices"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
)

// Advice says how to handle a conversation, in lower-case phrases. What cannot be done is left empty.
type Advice struct {
	Open, Rename, Remove string
	// Leaves says what stays behind, and follows the word "which". Conversation.Advice adds it to Remove.
	Leaves string
}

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
		var names []string
		for _, part := range c.Parts {
			if HasEntries(part) || slices.ContainsFunc(c.Files, func(f *File) bool { return f.Path == part }) || len(c.Parts) == 1 {
				names = append(names, places.InHome(part))
			}
		}
		advice.Remove = "close " + c.Agent.Name + " and delete " + strings.Join(names, " and ")
	}
	if advice.Leaves != "" {
		advice.Remove += ", which " + advice.Leaves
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
