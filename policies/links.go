package policies

import (
	"slices"

	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

// nameLinks adds the link to each finding on a link's target, since the target's own path does not show why an agent reads it.
func nameLinks(findings []finding.Finding, files []facts.File) {
	if len(findings) == 0 {
		return
	}
	linked := map[string][]facts.Reading{}
	for _, file := range files {
		if len(file.Aliases) > 0 {
			linked[file.Path] = file.Readings
		}
	}
	for i, f := range findings {
		if link := linkOf(linked[f.Path], f.Agents); link != "" {
			findings[i].Message += " It is reached through a link, as " + link + "."
		}
	}
}

// linkOf returns the link by which one of the agents meets a file. With none named, it is one that all agents need.
func linkOf(readings []facts.Reading, agents []string) (link string) {
	for _, reading := range readings {
		switch {
		case len(agents) == 0 && reading.Link == "":
			return ""
		case link == "" && (len(agents) == 0 || slices.Contains(agents, reading.Agent)):
			link = reading.Link
		}
	}
	return link
}
