package conversations

import (
	"context"
	"slices"
	"time"

	"agy-audit/scanner/internal/history"
	"agy-audit/scanner/internal/memory"
)

// selectConversations applies the excludes, Here and NewerThan, reading no more than it takes to decide.
func (s *stage) selectConversations(ctx context.Context) []*history.Conversation {
	catalog, totals := s.catalog, s.HistoryTotals
	kept := slices.DeleteFunc(slices.Clone(catalog.Conversations), (*history.Conversation).Excluded)
	totals.Excluded = len(catalog.Conversations) - len(kept)
	leaveOut := func(count *int, unwanted func(*history.Conversation) bool) {
		kept = slices.DeleteFunc(kept, func(c *history.Conversation) bool {
			if unwanted(c) {
				s.leftOut[c] = true
				*count++
			}
			return s.leftOut[c]
		})
	}
	leaveOut(&totals.Older, func(c *history.Conversation) bool { return s.isOlder(c.Modified()) })
	if s.Here {
		survey(ctx, kept, history.Header)
		catalog.Link()
		leaveOut(&totals.Elsewhere, func(c *history.Conversation) bool { return !s.isHere(c.Workspaces...) })
	}
	// A fresh file date proves nothing, as copying or restoring a file gives it one.
	if s.NewerThan > 0 && !s.SkipBodies {
		survey(ctx, kept, history.Details)
		leaveOut(&totals.Older, func(c *history.Conversation) bool { return s.isOlder(c.Active()) })
	}
	return kept
}

func (s *stage) excludedFiles() (paths []string) {
	for _, c := range slices.Concat(s.catalog.Conversations, s.catalog.Shared) {
		for _, file := range c.Files {
			if file.Skip {
				paths = append(paths, file.Path)
			}
		}
	}
	return paths
}

func (s *stage) selectShared() []*history.Conversation {
	return slices.DeleteFunc(slices.Clone(s.catalog.Shared), func(owner *history.Conversation) bool {
		return s.isOlder(owner.Modified()) || s.Here && len(owner.Workspaces) > 0 && !s.isHere(owner.Workspaces...)
	})
}

// wants applies Here and NewerThan to a record of a file that many conversations share.
func (s *stage) wants(file *history.File, origin history.Origin) bool {
	owner := file.Conversation
	if owner.ID != "" {
		return true
	}
	if copies := s.catalog.Find(owner.Agent.ID, origin.ConversationID); len(copies) > 0 {
		return slices.ContainsFunc(copies, func(c *history.Conversation) bool { return !s.leftOut[c] })
	}
	return !s.isOlder(origin.At) && (!s.Here || s.isHere(origin.Workspace) || s.isHere(owner.Workspaces...))
}

// isOlder is false for an unknown time, so that doubt means reading.
func (s *stage) isOlder(at time.Time) bool {
	return s.NewerThan > 0 && !at.IsZero() && s.Plan.Now.Sub(at) > s.NewerThan
}

func (s *stage) isHere(workspaces ...string) bool {
	return slices.ContainsFunc(workspaces, func(workspace string) bool {
		dir, local := history.Local(workspace)
		if !local {
			return false
		}
		if _, inside := memory.Below(s.Plan.Root, dir); inside {
			return true
		}
		_, inside := memory.Below(s.Plan.Root, s.Plan.Source.Resolved(dir))
		return inside
	})
}
