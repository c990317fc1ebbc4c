package contexts

import (
	"cmp"
	"fmt"
	"strings"

	"agy-audit/report/internal/terminal"
	"agy-audit/report/internal/view"
	"agy-audit/scanner/facts"
)

// AutoRunsHere returns what runs by itself in a session that starts in the scanned folder.
func AutoRunsHere(inventory *facts.Inventory) (runs []facts.AutoRun) {
	for _, run := range inventory.AutoRuns {
		if run.Here {
			runs = append(runs, run)
		}
	}
	return runs
}

// printAutoRuns lists them under their files.
func (c Table) printAutoRuns(s *terminal.Screen) {
	runs := AutoRunsHere(c.Inventory)
	if len(runs) == 0 {
		return
	}
	s.Blank()
	s.Paragraph("", view.Strong, "What runs by itself here")
	const mostInAFile = 12
	inFile := 0
	for i, run := range runs {
		if inFile++; i == 0 || run.Path != runs[i-1].Path || run.Agent != runs[i-1].Agent {
			inFile = 1
			s.Blank()
			s.Paragraph("", view.Plain, s.FromDir(run.Path)+" ("+run.AgentName+condition(run)+")")
		}
		isLast := i+1 == len(runs) || runs[i+1].Path != run.Path
		switch {
		case inFile <= mostInAFile || c.Verbose:
			tone := view.Plain
			if run.Kind == "approval" || run.Download != "" {
				tone = view.Caution
			}
			s.Paragraph(s.Paint(view.Faint, fmt.Sprintf("%5d  %-8s  ", run.Line, run.Kind)), tone, run.Name+": "+c.deed(run))
		case isLast:
			s.Paragraph("       ", view.Faint, view.MoreListed(inFile-mostInAFile))
		}
	}
}

func condition(run facts.AutoRun) string {
	switch {
	case run.Within != "":
		return ", while this " + run.Within + " is in use"
	case run.Plugin != "":
		return ", if the plugin is on"
	}
	return ""
}

func (c Table) deed(run facts.AutoRun) string {
	if run.Grants != "" {
		return "may " + run.Grants
	}
	const longest = 110
	line := []rune(strings.Join(strings.Fields(cmp.Or(run.Command, run.URL)), " "))
	if len(line) > longest && !c.Verbose {
		return string(line[:longest]) + "…"
	}
	return string(line)
}
