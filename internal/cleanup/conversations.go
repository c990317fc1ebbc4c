package cleanup

import (
	"slices"
	"strings"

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
	verdicts, sharers := map[string][]finding.Finding{}, map[string]int{}
	for _, f := range findings {
		if markOf[f.Policy] != "" {
			verdicts[f.Path] = append(verdicts[f.Path], f)
		}
	}
	for _, in := range found {
		sharers[in.Path]++
	}
	list := make([]Conversation, len(found))
	for i, in := range found {
		c := conversation(in)
		for _, f := range verdicts[in.Path] {
			// An index or a shared database is the path of many.
			mine := sharers[in.Path] == 1 || strings.HasPrefix(f.Key, in.ID)
			if mine && !slices.Contains(c.Marks, markOf[f.Policy]) {
				c.Marks = append(c.Marks, markOf[f.Policy])
			}
		}
		slices.Sort(c.Marks)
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
