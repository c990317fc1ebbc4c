package history

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"agy-audit/scanner/facts"
)

// Link works out how the conversations relate, from what has been read of them so far.
func (c *Catalog) Link() {
	for _, conversation := range c.Conversations {
		conversation.HoldsWorktree = conversation.HoldsWorktree || conversation.worksInWorktree()
		for _, base := range c.Find(conversation.Agent.ID, conversation.Base) {
			base.IsBase = true
		}
	}
	for _, conversation := range c.Conversations {
		c.linkParent(conversation)
	}
	for _, copies := range c.byID {
		linkCopies(copies)
	}
}

func (c *Catalog) linkParent(child *Conversation) {
	parents := c.Find(child.Agent.ID, child.Parent)
	child.ParentGone = child.Parent != "" && !slices.ContainsFunc(parents, func(parent *Conversation) bool {
		return parent.State() != facts.ConversationIndexOnly
	})
	// A subagent works in its parent's folder, and is deleted with it.
	for _, ancestor := range c.Ancestors(child) {
		if child.Relation != facts.RelationSubagent {
			return
		}
		child.GuessWorkspaces(ancestor.Workspaces...)
		ancestor.HoldsWorktree = ancestor.HoldsWorktree || child.HoldsWorktree
		child.InUse = child.InUse || ancestor.InUse
		if ancestor.Relation != facts.RelationSubagent {
			return
		}
	}
}

// Ancestors returns a conversation's parent, the parent's parent and so on, as far as they are there.
func (c *Catalog) Ancestors(child *Conversation) (ancestors []*Conversation) {
	const most = 100 // ends a loop in damaged data
	for len(ancestors) < most {
		parents := c.Find(child.Agent.ID, child.Parent)
		if len(parents) == 0 {
			break
		}
		child = parents[0]
		ancestors = append(ancestors, child)
	}
	return ancestors
}

// Family is the same for a conversation, its copies, its forks and its subagents.
func (c *Catalog) Family(agent, id string) string {
	if copies := c.Find(agent, id); len(copies) > 0 {
		line := append([]*Conversation{copies[0]}, c.Ancestors(copies[0])...)
		eldest := line[len(line)-1]
		id = cmp.Or(eldest.Parent, eldest.ID)
	}
	return agent + "/" + id
}

func linkCopies(copies []*Conversation) {
	if len(copies) < 2 {
		return
	}
	best := slices.MinFunc(copies, keepFirst)
	for _, c := range copies {
		c.Copies, c.CopyOf = nil, nil
		for _, other := range copies {
			// Subagents of different parents can share a short ID.
			if other != c && (other.Parent == c.Parent || other.Parent == "" || c.Parent == "") && !sameFile(c.Path(), other.Path()) {
				c.Copies = append(c.Copies, other)
			}
		}
		if slices.Contains(c.Copies, best) && c.isCoveredBy(best) {
			c.CopyOf = best
		}
	}
}

// keepFirst orders copies by which is best kept: readable, fullest, newest, and not a backup.
func keepFirst(a, b *Conversation) int {
	rank := func(yes bool) int {
		if yes {
			return 0
		}
		return 1
	}
	stepsA, _ := a.Steps()
	stepsB, _ := b.Steps()
	return cmp.Or(
		cmp.Compare(rank(a.State() == facts.ConversationOK), rank(b.State() == facts.ConversationOK)),
		cmp.Compare(rank(a.Record != nil), rank(b.Record != nil)),
		cmp.Compare(stepsB, stepsA),
		b.Last.Compare(a.Last),
		cmp.Compare(rank(a.Pinned), rank(b.Pinned)),
		cmp.Compare(rank(!strings.Contains(a.Store, "backup")), rank(!strings.Contains(b.Store, "backup"))),
		cmp.Compare(a.Store, b.Store),
	)
}

// isCoveredBy says whether nothing shows that c holds more than another copy.
func (c *Conversation) isCoveredBy(other *Conversation) bool {
	if c.State() != other.State() {
		return false
	}
	if c.State() == facts.ConversationEncrypted {
		return c.Record.Size == other.Record.Size
	}
	return c.State() == facts.ConversationOK && !c.Last.After(other.Last)
}

// sameFile is true where one store links to another's folder: that is no copy.
func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
