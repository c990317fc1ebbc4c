package conversations

import (
	"cmp"
	"strings"
	"time"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/history"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/prose"
)

// longestTitle is in bytes. Some agents take the whole first prompt as the title.
const longestTitle = 200

func (s *stage) describe(c *history.Conversation) facts.Conversation {
	advice := c.Advice(s.Plan.Places)
	described := facts.Conversation{
		Agent: c.Agent.ID, AgentName: c.Agent.Name, ID: c.ID, Path: s.Plan.InHome(c.Path()), State: c.State(),
		Title: s.title(c.Title), TitleSource: c.TitleSource, Here: s.isHere(c.Workspaces...),
		FirstAt: timestamp(c.First), LastAt: timestamp(c.Last), Bytes: c.Bytes,
		Parent: c.Parent, Relation: c.Relation, ParentGone: c.ParentGone,
		Pinned: c.Pinned, HoldsWorktree: c.HoldsWorktree, IsBase: c.IsBase, BaseID: c.Base, InUse: c.InUse, OnDisk: c.OnDisk(),
		HowToOpen: advice.Open, HowToRename: advice.Rename, HowToRemove: advice.Remove,
	}
	if c.Title == "" && c.FirstPrompt != "" {
		firstLine, _, _ := strings.Cut(s.Masker.RedactFreeText(c.FirstPrompt), "\n")
		described.Label = prose.Excerpt(firstLine)
	}
	if len(c.Workspaces) > 0 {
		described.Workspace = history.ShowWorkspace(s.Plan.Places, c.Workspaces[0])
	}
	if exists, known := c.WorkspaceExists(); known {
		described.WorkspaceExists = &exists
	}
	if steps, known := c.Steps(); known {
		described.Steps = &steps
	}
	if active := c.Active(); !active.IsZero() {
		described.AgeDays = new(max(0, int(s.Plan.Now.Sub(active)/(24*time.Hour))))
	}
	for _, path := range described.OnDisk {
		described.Files = append(described.Files, s.Plan.InHome(path))
	}
	for _, other := range c.Copies {
		described.Copies = append(described.Copies, s.Plan.InHome(other.Path()))
	}
	if c.CopyOf != nil {
		described.CopyOf = s.Plan.InHome(c.CopyOf.Path())
	}
	return described
}

func (s *stage) title(stored string) string {
	if stored == "" {
		return ""
	}
	title := strings.ToValidUTF8(strings.Join(strings.Fields(s.Masker.RedactFreeText(stored)), " "), "\uFFFD")
	if len(title) > longestTitle {
		return prose.Excerpt(title)
	}
	return title
}

func timestamp(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return at.UTC().Format(time.RFC3339)
}

func (s *stage) describeOwners(proposals map[*memory.Document]*history.Conversation) map[*memory.Document]Owner {
	owners := map[*memory.Document]Owner{}
	for doc, c := range proposals {
		if c.ID == "" {
			continue
		}
		owner := Owner{Conversation: s.describe(c)}
		for _, workspace := range c.Workspaces {
			if dir, local := history.Local(workspace); local {
				owner.Folder = cmp.Or(owner.Folder, dir)
			}
		}
		owners[doc] = owner
	}
	return owners
}
