package contexts

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"agy-audit/internal/estimate"
	"agy-audit/internal/text"
	"agy-audit/report/internal/terminal"
	"agy-audit/report/internal/view"
	"agy-audit/scanner/facts"
)

// Costs is what the parts of a file cost the first agent that loads it.
type Costs struct {
	Path string `json:"path"`
	// Agent is absent if none loads the file.
	Agent    string `json:"agent,omitempty"`
	Tokens   int    `json:"tokens"`
	Sections []Cost `json:"sections"`

	bytes     int
	agentName string
}

// Cost is one part, with its subsections and includes.
type Cost struct {
	facts.Part
	Tokens int `json:"tokens"`
	// Fate is cut if the agent stops reading within it, and lost if before it.
	Fate string `json:"fate,omitempty"`
}

// CostsOf lists the sections, and the blocks that are in none.
func CostsOf(inventory *facts.Inventory, file facts.File, outline facts.Outline) Costs {
	costs, reading := Costs{Path: file.Path, Sections: []Cost{}}, facts.Reading{}
	if at := slices.IndexFunc(file.Readings, func(r facts.Reading) bool { return r.Activation != facts.Never }); at >= 0 {
		reading = file.Readings[at]
		costs.Agent, costs.agentName = reading.Agent, Table{Inventory: inventory}.agentName(reading.Agent)
	}
	bytesPerToken := 0
	for _, context := range inventory.Contexts {
		if bytesPerToken == 0 || context.Agent == reading.Agent {
			bytesPerToken = context.BytesPerToken
		}
	}
	lines, covered := strings.Split(file.Text, "\n"), 0
	for _, part := range outline.Parts {
		if part.Kind != "section" && part.Line <= covered {
			continue
		}
		part.Title, part.Bytes = cmp.Or(part.Title, text.Clip(text.Flatten(lines[part.Line-1]), 60)), part.Bytes+includedBytes(inventory, file, reading, part)
		cost := Cost{Part: part, Tokens: estimate.Tokens(part.Bytes, bytesPerToken)}
		if reading.Cut != nil && reading.Cut.Line <= part.Line {
			cost.Fate = "lost"
		} else if reading.Cut != nil && reading.Cut.Line <= part.EndLine {
			cost.Fate = "cut"
		}
		if part.Line > covered {
			costs.bytes, covered = costs.bytes+part.Bytes, part.EndLine
		}
		costs.Sections = append(costs.Sections, cost)
	}
	costs.Tokens = estimate.Tokens(costs.bytes, bytesPerToken)
	return costs
}

func includedBytes(inventory *facts.Inventory, file facts.File, reading facts.Reading, part facts.Part) (bytes int) {
	reached := map[string]bool{}
	for _, include := range reading.Includes {
		isHere := include.Path == file.Path && part.Line <= include.Line && include.Line <= part.EndLine
		if include.State == "inlined" && (isHere || reached[include.Path]) {
			reached[include.Target] = true
		}
	}
	if len(reached) == 0 {
		return 0
	}
	for _, other := range inventory.Files {
		if reached[other.Path] {
			bytes += other.Bytes
		}
	}
	return bytes
}

// Write prints the parts as a table.
func (c Costs) Write(w io.Writer, s *terminal.Screen) error {
	title := fmt.Sprintf("%s has ~%s tokens", s.FromDir(c.Path), text.Number(c.Tokens))
	if c.Agent != "" {
		title += " for " + c.agentName
	}
	s.Paragraph("", view.Strong, title)
	s.Blank()
	var rows [][]view.Cell
	for _, cost := range c.Sections {
		rows = append(rows, []view.Cell{
			view.Path.Cell(fmt.Sprint(cost.Line)), view.Plain.Cell(text.Number(cost.Tokens)), view.Plain.Cell(fmt.Sprint(estimate.Percent(cost.Bytes, c.bytes), "%")),
			view.Plain.Cell(strings.TrimSpace(strings.Repeat("#", cost.Level) + " " + cost.Title)), view.Bad.Cell(cost.Fate),
		})
	}
	s.Table([]terminal.Column{
		{Title: "Line", Right: true}, {Title: "Tokens", Right: true}, {Title: "Share", Right: true}, {Title: "Section", Overflow: terminal.ShortenCell}, {},
	}, rows)
	s.Blank()
	owner := "."
	if strings.HasPrefix(c.Path, "~/") {
		owner = "~"
	}
	s.Paragraph("", view.Faint, fmt.Sprintf(`A section counts with its subsections. To load one on demand, run "agy-audit move %s:LINE --to %s".`, s.FromDir(c.Path), owner))
	return s.Flush(w)
}
