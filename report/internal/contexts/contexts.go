// Package contexts prints what each agent loads.
package contexts

import (
	"fmt"
	"io"
	"path"
	"slices"

	"agy-audit/internal/estimate"
	"agy-audit/internal/text"
	"agy-audit/report/internal/terminal"
	"agy-audit/report/internal/view"
	"agy-audit/scanner/facts"
)

// Table has the fields of a report.Contexts.
type Table struct {
	Inventory *facts.Inventory
	File      string
	Verbose   bool
}

// Write shows in full the first agent that has any file, and then compares them all.
func (c Table) Write(w io.Writer, s *terminal.Screen, contexts []facts.Context) error {
	if len(contexts) == 0 {
		return nil
	}
	hasFiles := func(context facts.Context) bool { return len(context.Entries) > 0 }
	shown := max(0, slices.IndexFunc(contexts, hasFiles))
	c.printContext(s, contexts[shown])
	c.printCaveats(s)
	if len(contexts) > 1 && hasFiles(contexts[shown]) {
		c.printGrid(s, contexts)
		if next := slices.IndexFunc(contexts[shown+1:], hasFiles); next >= 0 {
			s.Blank()
			s.Paragraph("", view.Faint, `"agy-audit context --agent `+contexts[shown+1+next].Agent+`" shows that agent in full.`)
		}
	}
	c.printAutoRuns(s)
	return s.Flush(w)
}

func (c Table) agentName(id string) string {
	i := slices.IndexFunc(c.Inventory.Agents, func(agent facts.Agent) bool { return agent.ID == id })
	return c.Inventory.Agents[i].Name
}

func (c Table) printContext(s *terminal.Screen, context facts.Context) {
	place := "from your home folder"
	if workspace := c.Inventory.Workspace; workspace != nil {
		place = "in " + path.Join(workspace.Name, context.Folder)
	}
	s.Paragraph("", view.Strong, "What "+c.agentName(context.Agent)+" loads "+place)
	s.Blank()
	if len(context.Entries) == 0 {
		s.Paragraph("", view.Caution, "No agent files found for "+c.agentName(context.Agent)+".")
		return
	}
	printBudget(s, context)
	if context.ListedSkills > 0 {
		s.Paragraph("", view.Plain, "Describing "+text.Count(context.ListedSkills, "skill")+" costs a further "+roughTokens(context.ListingBytes, context)+" tokens on every turn.")
	}
	if c.File != "" {
		s.Paragraph("", view.Plain, "Working on "+c.File+" "+addedForFile(context)+".")
	}
	s.Blank()
	c.printEntries(s, context)
}

// printCaveats says what the figures leave out or assume.
func (c Table) printCaveats(s *terminal.Screen) {
	s.Blank()
	for _, file := range c.Inventory.Files {
		for _, flaw := range file.Flaws {
			s.Paragraph(s.Paint(view.Caution, "Not used: "), view.Plain, fmt.Sprintf("%s:%d: %s.", s.FromDir(file.Path), max(flaw.Line, 1), flaw.Detail))
		}
	}
	s.Coverage(c.Inventory, c.Verbose)
	if !slices.Contains(c.Inventory.Scopes, facts.ScopeGlobal) {
		s.Paragraph("", view.Faint, "The files in your home folder were left out.")
	}
}

func roughTokens(bytes int, context facts.Context) string {
	return "~" + text.Number(estimate.Tokens(bytes, context.BytesPerToken))
}

func addedForFile(context facts.Context) string {
	files, bytes := 0, 0
	for _, entry := range context.Entries {
		if entry.ForFile {
			files, bytes = files+1, bytes+entry.Bytes
		}
	}
	if files == 0 {
		return "brings in no further rule"
	}
	return "brings in " + text.Count(files, "more file") + " of " + roughTokens(bytes, context) + " tokens"
}

func printBudget(s *terminal.Screen, context facts.Context) {
	const barWidth = 32
	budget, alwaysOn := context.Budget, roughTokens(context.Bytes, context)
	if budget == nil {
		s.Paragraph("", view.Plain, alwaysOn+" tokens are always on. No limit on the total is known.")
		return
	}
	percent := estimate.Percent(budget.Bytes, budget.LimitBytes)
	figures := alwaysOn + " of " + text.Number(estimate.Tokens(budget.LimitBytes, context.BytesPerToken)) + " tokens always on"
	if budget.ProjectOnly {
		figures = text.Number(budget.Bytes) + " of " + text.Number(budget.LimitBytes) + " bytes for project files"
	}
	s.Paragraph(s.Bar(view.BudgetTone(percent), budget.Bytes, budget.LimitBytes, min(barWidth, s.Width/3))+" ", view.Plain, text.Number(percent)+"%: "+figures)
	if budget.ProjectOnly {
		s.Paragraph("", view.Plain, alwaysOn+" tokens are always on.")
	}
}

var fateCells = map[facts.Fate]view.Cell{
	facts.FateLoaded:   view.Good.Cell("loaded"),
	facts.FateCut:      view.Bad.Cell("cut"),
	facts.FateDemoted:  view.Bad.Cell("demoted"),
	facts.FateOnDemand: view.Plain.Cell("on demand"),
	facts.FateMayLoad:  view.Caution.Cell("may load"),
	facts.FateBelow:    view.Faint.Cell("not here"),
	facts.FateIgnored:  view.Bad.Cell("ignored"),
}
