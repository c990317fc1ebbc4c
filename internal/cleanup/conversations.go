package cleanup

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"agy-audit/internal/bulk"
	"agy-audit/internal/text"
	"agy-audit/scanner/facts"
)

// These marks are no reason to remove a conversation: a fork has steps of its own, and may be the one in use.
const (
	fork     = "fork"
	untitled = "untitled"
)

// copied is the mark of a duplicate that is no fork.
const copied = "copy"

func (a Audit) conversations(findings []Finding) []Conversation {
	found := a.Inventory.Conversations
	// An index is the path of many conversations, and a copy in another store has the same ID.
	type record struct{ path, id string }
	marks := make(map[record][]string, len(found))
	for _, f := range findings {
		if f.AboutConversation() {
			marks[record{f.Path, f.Key}] = append(marks[record{f.Path, f.Key}], f.role.Mark)
		}
	}
	list := make([]Conversation, len(found))
	bulk.Each(len(found), func(i int) {
		in := &found[i]
		c := conversation(in)
		c.Marks = slices.Clone(marks[record{in.Path, in.ID}])
		slices.Sort(c.Marks)
		c.Marks = slices.Compact(c.Marks)
		if at := slices.Index(c.Marks, copied); at >= 0 && in.Relation == facts.RelationFork && in.CopyOf == "" {
			c.Marks[at] = fork
		}
		c.Removable = c.Keep == "" && len(c.reasonsToRemove()) > 0
		list[i] = c
	})
	return list
}

func (c Conversation) reasonsToRemove() []string {
	return slices.DeleteFunc(slices.Clone(c.Marks), func(mark string) bool { return mark == fork || mark == untitled })
}

// describe says why a conversation is suggested for removal.
func (c Conversation) describe() string {
	reasons := strings.Replace(text.List(c.reasonsToRemove()), copied, "a copy", 1)
	words := fmt.Sprintf(`"%s" is %s`, cmp.Or(c.Title, c.Label, c.ID), reasons)
	if day, _, dated := strings.Cut(c.LastAt, "T"); dated {
		words += ", last active on " + day
	}
	return words + "."
}

func conversation(in *facts.Conversation) Conversation {
	c := Conversation{
		Agent: in.Agent, ID: in.ID, Title: in.Title, Label: in.Label, Workspace: in.Workspace, Path: in.Path,
		State: in.State, Steps: in.Steps, FirstAt: in.FirstAt, LastAt: in.LastAt, AgeDays: in.AgeDays,
		Parent: in.Parent, Relation: in.Relation, Bytes: in.Bytes, Files: in.Files,
	}
	switch {
	case in.Pinned:
		c.Keep = "pinned"
	case in.HoldsWorktree:
		c.Keep = "worktree"
	case in.IsBase:
		c.Keep = "base"
	case in.InUse:
		c.Keep = "in use"
	default:
		c.HowToRemove = in.HowToRemove
	}
	return c
}
