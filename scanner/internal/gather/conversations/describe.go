package scanner

import (
	"strings"
	"time"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/history"
	"agy-audit/scanner/internal/prose"
)

// longestTitle is in bytes. Some agents take the whole first prompt as the title.
const longestTitle = 200

func (s *scan) describe(c *history.Conversation) facts.Conversation {
	advice := c.Advice(s.places)
	described := facts.Conversation{
		Agent: c.Agent.ID, AgentName: c.Agent.Name, ID: c.ID, Path: s.places.InHome(c.Path()), State: c.State(),
		Title: s.title(c.Title), TitleSource: c.TitleSource, Here: s.isHere(c.Workspaces...),
		FirstAt: timestamp(c.First), LastAt: timestamp(c.Last), Bytes: c.Bytes,
		Parent: c.Parent, Relation: c.Relation, ParentGone: c.ParentGone,
		Pinned: c.Pinned, HoldsWorktree: c.HoldsWorktree, IsBase: c.IsBase,
		HowToOpen: advice.Open, HowToRename: advice.Rename, HowToRemove: advice.Remove,
	}
	if c.Title == "" && c.FirstPrompt != "" {
		firstLine, _, _ := strings.Cut(s.redactTitle(c.FirstPrompt), "\n")
		described.Label = prose.Excerpt(firstLine)
	}
	if len(c.Workspaces) > 0 {
		described.Workspace = history.ShowWorkspace(s.places, c.Workspaces[0])
	}
	if exists, known := c.WorkspaceExists(); known {
		described.WorkspaceExists = &exists
	}
	if steps, known := c.Steps(); known {
		described.Steps = &steps
	}
	if active := c.Active(); !active.IsZero() {
		described.AgeDays = new(max(0, int(s.options.Now.Sub(active)/(24*time.Hour))))
	}
	for _, other := range c.Copies {
		described.Copies = append(described.Copies, s.places.InHome(other.Path()))
	}
	if c.CopyOf != nil {
		described.CopyOf = s.places.InHome(c.CopyOf.Path())
	}
	return described
}

func (s *scan) title(stored string) string {
	if stored == "" {
		return ""
	}
	title := strings.ToValidUTF8(strings.Join(strings.Fields(s.redactTitle(stored)), " "), "\uFFFD")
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
