package report

import (
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"agy-audit/internal/text"
	"agy-audit/scanner/facts"
)

// ContextFormats are the formats that Contexts.Write knows.
var ContextFormats = []string{"table", "json"}

// Contexts is what the agents load in the scanned folder, ready to be written.
type Contexts struct {
	Inventory *facts.Inventory
	// File is the file whose rules were added, if any.
	File string
	// Verbose lists in full what the table would fold.
	Verbose bool
}

// Write renders the contexts in one of ContextFormats.
func (c Contexts) Write(w io.Writer, format string, t Terminal) error {
	contexts := slices.DeleteFunc(slices.Clone(c.Inventory.Contexts), func(context facts.Context) bool { return !context.Start })
	switch format {
	case "json":
		return writeJSON(w, struct {
			Version  int             `json:"version"`
			Agents   []facts.Agent   `json:"agents"`
			Contexts []facts.Context `json:"contexts"`
			Gaps     []facts.Gap     `json:"gaps"`
		}{1, orEmpty(c.Inventory.Agents), orEmpty(contexts), orEmpty(c.Inventory.Gaps)})
	case "table":
		s := newScreen(t)
		c.printContext(s, contexts[0])
		if len(contexts) > 1 {
			c.printGrid(s, contexts)
		}
		s.blank()
		s.coverage(c.Inventory, c.Verbose)
		return s.flush(w)
	}
	return fmt.Errorf("unknown format %q: use one of %s", format, strings.Join(ContextFormats, ", "))
}

func (c Contexts) agentName(id string) string {
	i := slices.IndexFunc(c.Inventory.Agents, func(agent facts.Agent) bool { return agent.ID == id })
	return c.Inventory.Agents[i].Name
}

func (c Contexts) printContext(s *screen, context facts.Context) {
	title := "What " + c.agentName(context.Agent) + " loads"
	if workspace := c.Inventory.Workspace; workspace != nil {
		title += " in " + path.Join(workspace.Name, context.Folder)
	}
	s.paragraph("", bold, title)
	s.blank()
	if len(context.Entries) == 0 {
		s.paragraph("", yellow, "No agent files found for "+c.agentName(context.Agent)+": it starts with no instructions here.")
		return
	}
	printBudget(s, context)
	s.blank()
	c.printEntries(s, context)
	if c.File != "" && !slices.ContainsFunc(context.Entries, func(e facts.Entry) bool { return e.ForFile }) {
		s.blank()
		s.paragraph("", plain, "Working on "+c.File+" brings in no further rule.")
	}
}

func roughTokens(bytes int, context facts.Context) string {
	return "~" + text.Number((bytes+context.BytesPerToken/2)/context.BytesPerToken)
}

func printBudget(s *screen, context facts.Context) {
	const barWidth, nearPercent = 32, 80
	if budget := context.Budget; budget == nil {
		s.paragraph("", plain, roughTokens(context.Bytes, context)+" tokens are always on. No limit on the total is known.")
	} else {
		percent, st := 100*budget.Bytes/budget.LimitBytes, green
		if budget.Bytes > budget.LimitBytes {
			st = red
		} else if percent >= nearPercent {
			st = yellow
		}
		figures := fmt.Sprintf("%d%%  %s of %s tokens always on", percent, roughTokens(budget.Bytes, context), text.Number(budget.LimitBytes/context.BytesPerToken))
		s.paragraph(s.bar(st, budget.Bytes, budget.LimitBytes, min(barWidth, s.Width/3))+" ", plain, figures)
	}
	skills := 0
	for _, entry := range context.Entries {
		if entry.Kind == facts.KindSkill && entry.Activation == facts.OnDemand && entry.Fate == facts.FateOnDemand {
			skills++
		}
	}
	if context.ListingBytes > 0 {
		s.paragraph("", plain, "Describing "+text.Count(skills, "skill")+" costs a further "+roughTokens(context.ListingBytes, context)+" tokens on every turn.")
	}
}
