package report

import (
	"cmp"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"agy-audit/internal/estimate"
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
			File     string          `json:"file,omitempty"`
			Agents   []facts.Agent   `json:"agents"`
			Contexts []facts.Context `json:"contexts"`
			Gaps     []facts.Gap     `json:"gaps"`
		}{1, c.File, orEmpty(c.Inventory.Agents), orEmpty(contexts), orEmpty(c.Inventory.Gaps)})
	case "table":
		s := newScreen(t)
		c.print(s, contexts)
		return s.flush(w)
	}
	return fmt.Errorf("unknown format %q: use one of %s", format, strings.Join(ContextFormats, ", "))
}

// print shows in full the first agent that has any file, and then compares them all.
func (c Contexts) print(s *screen, contexts []facts.Context) {
	if len(contexts) == 0 {
		return
	}
	hasFiles := func(context facts.Context) bool { return len(context.Entries) > 0 }
	shown := max(0, slices.IndexFunc(contexts, hasFiles))
	c.printContext(s, contexts[shown])
	c.printCaveats(s)
	if len(contexts) > 1 && hasFiles(contexts[shown]) {
		c.printGrid(s, contexts)
		if next := slices.IndexFunc(contexts[shown+1:], hasFiles); next >= 0 {
			s.blank()
			s.paragraph("", dim, `"agy-audit context --agent `+contexts[shown+1+next].Agent+`" shows that agent in full.`)
		}
	}
}

func (c Contexts) agentName(id string) string {
	i := slices.IndexFunc(c.Inventory.Agents, func(agent facts.Agent) bool { return agent.ID == id })
	return c.Inventory.Agents[i].Name
}

func (c Contexts) printContext(s *screen, context facts.Context) {
	place := "from your home folder"
	if workspace := c.Inventory.Workspace; workspace != nil {
		place = "in " + path.Join(workspace.Name, context.Folder)
	}
	s.paragraph("", bold, "What "+c.agentName(context.Agent)+" loads "+place)
	s.blank()
	if len(context.Entries) == 0 {
		s.paragraph("", yellow, "No agent files found for "+c.agentName(context.Agent)+".")
		return
	}
	printBudget(s, context)
	if context.ListedSkills > 0 {
		s.paragraph("", plain, "Describing "+text.Count(context.ListedSkills, "skill")+" costs a further "+roughTokens(context.ListingBytes, context)+" tokens on every turn.")
	}
	if c.File != "" {
		s.paragraph("", plain, "Working on "+c.File+" "+addedForFile(context)+".")
	}
	s.blank()
	c.printEntries(s, context)
}

// printCaveats says what the figures leave out or assume.
func (c Contexts) printCaveats(s *screen) {
	var caveats screen
	caveats.Terminal = s.Terminal
	for _, file := range c.Inventory.Files {
		for _, flaw := range file.Flaws {
			caveats.paragraph(s.paint(yellow, "Not used: "), plain, fmt.Sprintf("%s:%d: %s.", s.fromDir(file.Path), max(flaw.Line, 1), flaw.Detail))
		}
	}
	caveats.coverage(c.Inventory, c.Verbose)
	if !slices.Contains(c.Inventory.Scopes, facts.ScopeGlobal) {
		caveats.paragraph("", dim, "The files in your home folder were left out.")
	}
	if caveats.out.Len() > 0 {
		s.blank()
		s.out.WriteString(caveats.out.String())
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

func printBudget(s *screen, context facts.Context) {
	const barWidth, nearPercent = 32, 80
	budget, alwaysOn := context.Budget, roughTokens(context.Bytes, context)
	if budget == nil {
		s.paragraph("", plain, alwaysOn+" tokens are always on. No limit on the total is known.")
		return
	}
	percent := estimate.Percent(budget.Bytes, budget.LimitBytes)
	st := green
	if percent > 100 {
		st = red
	} else if percent > nearPercent {
		st = yellow
	}
	figures := alwaysOn + " of " + text.Number(estimate.Tokens(budget.LimitBytes, context.BytesPerToken)) + " tokens always on"
	if budget.ProjectOnly {
		figures = text.Number(budget.Bytes) + " of " + text.Number(budget.LimitBytes) + " bytes for project files"
	}
	s.paragraph(s.bar(st, budget.Bytes, budget.LimitBytes, min(barWidth, s.Width/3))+" ", plain, text.Number(percent)+"%: "+figures)
	if budget.ProjectOnly {
		s.paragraph("", plain, alwaysOn+" tokens are always on.")
	}
}

var fateCells = map[facts.Fate]cell{
	facts.FateLoaded:   {"loaded", green},
	facts.FateCut:      {"cut", red},
	facts.FateDemoted:  {"demoted", red},
	facts.FateOnDemand: {"on demand", plain},
	facts.FateMayLoad:  {"may load", yellow},
	facts.FateBelow:    {"not here", dim},
	facts.FateIgnored:  {"ignored", red},
}

func moreFiles(rest int) string { return "and " + text.Number(rest) + " more, which --verbose lists" }

// boolOrder sorts true first.
func boolOrder(a, b bool) int {
	rank := map[bool]int{true: 0, false: 1}
	return cmp.Compare(rank[a], rank[b])
}
