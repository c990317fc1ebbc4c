package weekly

import (
	"fmt"
	"io"
	"math"
	"strings"

	"agy-audit/internal/cleanup"
	"agy-audit/internal/text"
	"agy-audit/report/internal/terminal"
	"agy-audit/report/internal/view"
)

// These keep the report within the 1 MiB of a GitHub job summary.
const (
	markdownRows  = 200
	markdownBytes = 900 << 10
)

// WriteMarkdown writes a report as a job summary.
func WriteMarkdown(w io.Writer, r *cleanup.Report) error {
	m := &markdownSheet{}
	layout := layout{summary: summarize(r), sheet: m, few: 10, many: markdownRows, files: markdownRows}
	m.block("# " + text.Markdown(layout.Title()))
	layout.write()
	out := m.out.String()[1:]
	if len(out) > markdownBytes {
		out = out[:strings.LastIndexByte(out[:markdownBytes], '\n')] + "\n\nThe rest does not fit: see the HTML or JSON report.\n"
	}
	_, err := io.WriteString(w, out)
	return err
}

// markdownSheet writes a cleanup report as GitHub Markdown.
type markdownSheet struct {
	out    strings.Builder
	inList bool
}

// block takes Markdown, and sets it off by an empty line.
func (m *markdownSheet) block(markdown string) {
	m.inList = false
	m.out.WriteString("\n" + markdown + "\n")
}

func (m *markdownSheet) heading(title string) { m.block("## " + text.Markdown(title)) }

func (m *markdownSheet) subheading(title string, remark view.Cell) {
	m.block("### " + text.Markdown(title+": "+remark.Text))
}

func (m *markdownSheet) say(tone view.Tone, words string) {
	switch {
	case words == "":
	case tone == view.Strong:
		m.block("**" + text.Markdown(words) + "**")
	default:
		m.block(markdownProse(words))
	}
}

// markdownProse sets commands as code: escaping would put invisible characters into them.
func markdownProse(words string) string {
	parts := text.SplitCommands(words)
	for i, part := range parts {
		if i%2 == 1 {
			parts[i] = text.MarkdownCode(part)
			continue
		}
		parts[i] = text.Markdown(part)
		if i > 0 && strings.HasPrefix(part, " ") {
			parts[i] = " " + parts[i]
		}
		if i < len(parts)-1 && strings.HasSuffix(part, " ") {
			parts[i] += " "
		}
	}
	return strings.Join(parts, "")
}

func (m *markdownSheet) item(item listItem) {
	if !m.inList {
		m.out.WriteString("\n")
	}
	m.inList = true
	fmt.Fprintf(&m.out, "- %s\n", markdownProse(item.sentence()+" "+item.Hint))
	for _, place := range item.Places {
		if place != "" {
			fmt.Fprintf(&m.out, "  - %s\n", text.MarkdownCode(place))
		}
	}
}

func (m *markdownSheet) table(columns []terminal.Column, rows [][]view.Cell) {
	line := func(cells []string) string { return "| " + strings.Join(cells, " | ") + " |" }
	lines := []string{
		line(view.Map(columns, func(c terminal.Column) string { return c.Title })),
		line(view.Map(columns, func(c terminal.Column) string { return map[bool]string{false: "---", true: "--:"}[c.Right] })),
	}
	for _, row := range rows {
		lines = append(lines, line(view.Map(row, func(c view.Cell) string {
			if c.Text != "" && (c.Tone == view.Path || c.Tone == view.Info) {
				return text.MarkdownCode(c.Text)
			}
			return markdownProse(c.Text)
		})))
	}
	m.block(strings.Join(lines, "\n"))
}

func (m *markdownSheet) meter(_ view.Tone, used, limit int) {
	const width = 40
	filled := int(math.Ceil(share(used, limit) * width))
	m.block("`" + strings.Repeat("█", filled) + strings.Repeat("░", width-filled) + "`")
}

func (m *markdownSheet) conversations(list []conversationRow) {
	columns := []terminal.Column{{Title: "Title"}, {Title: "ID"}, {Title: "Steps", Right: true}, {Title: "Last active"}, {Title: "Size", Right: true}, {Title: "Verdict"}}
	m.table(columns, view.Map(list, func(c conversationRow) []view.Cell {
		return []view.Cell{{Text: c.Name()}, view.Path.Cell(c.ID), {Text: c.steps().Text()}, {Text: c.Day()}, {Text: text.Size(c.Bytes)}, {Text: c.verdictAndReasons()}}
	}))
}

func (m *markdownSheet) findings(v summary) {
	upTo(m, v.Listed, markdownRows, "finding", func(list []cleanup.Finding) {
		m.heading("Findings")
		m.table([]terminal.Column{{Title: "Severity"}, {Title: "Policy"}, {Title: "Place"}, {Title: "Finding"}}, view.Map(list, func(f cleanup.Finding) []view.Cell {
			severity := string(f.Severity)
			if f.New {
				severity += " (new)"
			}
			return []view.Cell{{Text: severity}, {Text: f.Policy}, view.Path.Cell(v.Where(f.Repository, f.Place)), {Text: f.Message + " " + f.Hint}}
		}))
	})
}
