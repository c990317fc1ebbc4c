package cleanup

import (
	"slices"

	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

// untitled is the one mark that is no reason to remove a conversation.
const untitled = "untitled"

// markOf gives the mark that a policy's finding puts on its conversation.
var markOf = map[string]string{
	"old-conversation":       "old",
	"orphaned-conversation":  "orphaned",
	"duplicate-conversation": "duplicate",
	"empty-conversation":     "empty",
	"untitled-conversation":  untitled,
}

func conversations(found []facts.Conversation, findings []finding.Finding) []Conversation {
	// An index is the path of many conversations, and a copy in another store has the same ID.
	type place struct{ path, id string }
	marks := map[place][]string{}
	for _, f := range findings {
		if mark := markOf[f.Policy]; mark != "" {
			marks[place{f.Path, f.Key}] = append(marks[place{f.Path, f.Key}], mark)
		}
	}
	list := make([]Conversation, len(found))
	for i, in := range found {
		c := conversation(in)
		c.Marks = slices.Compact(slices.Sorted(slices.Values(marks[place{in.Path, in.ID}])))
		c.Removable = c.Keep == "" && slices.ContainsFunc(c.Marks, func(mark string) bool { return mark != untitled })
		list[i] = c
	}
	return list
}

func conversation(in facts.Conversation) Conversation {
	c := Conversation{
		Agent: in.Agent, ID: in.ID, Title: in.Title, Label: in.Label, Workspace: in.Workspace, Path: in.Path,
		State: in.State, Steps: in.Steps, FirstAt: in.FirstAt, LastAt: in.LastAt, AgeDays: in.AgeDays,
		Parent: in.Parent, Relation: in.Relation, Bytes: in.Bytes,
	}
	switch {
	case in.Pinned:
		c.Keep = "pinned"
	case in.HoldsWorktree:
		c.Keep = "worktree"
	case in.IsBase:
		c.Keep = "base"
	default:
		c.HowToRemove = in.HowToRemove
	}
	return c
}
