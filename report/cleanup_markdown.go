package report

import (
	"fmt"
	"io"
	"math"
	"strings"

	"agy-audit/internal/cleanup"
	"agy-audit/internal/text"
)

// These keep the report within the 1 MiB of a GitHub job summary.
const (
	cleanupMarkdownRows  = 200
	cleanupMarkdownBytes = 900 << 10
)

func writeCleanupMarkdown(w io.Writer, c Cleanup) error {
	m := &markdownSheet{}
	layout := cleanupLayout{cleanupView: newCleanupView(c.Report), sheet: m, few: 10, many: cleanupMarkdownRows}
	m.block("# " + text.Markdown(layout.Title()))
	layout.write()
	out := m.out.String()[1:]
	if len(out) > cleanupMarkdownBytes {
		out = out[:strings.LastIndexByte(out[:cleanupMarkdownBytes], '\n')] + "\n\nThe rest does not fit: see the HTML or JSON report.\n"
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

func (m *markdownSheet) subheading(title string, remark cell) {
	m.block("### " + text.Markdown(title+": "+remark.text))
}

func (m *markdownSheet) say(st style, words string) {
	switch {
	case words == "":
	case st == bold:
		m.block("**" + text.Markdown(words) + "**")
	default:
		m.block(text.Markdown(words))
	}
}

func (m *markdownSheet) item(item listItem) {
	if !m.inList {
		m.out.WriteString("\n")
	}
	m.inList = true
	fmt.Fprintf(&m.out, "- %s\n", text.Markdown(item.Words+" "+item.Hint))
	for _, place := range item.Places {
		if place != "" {
			fmt.Fprintf(&m.out, "  - %s\n", text.MarkdownCode(place))
		}
	}
}

func (m *markdownSheet) table(columns []column, rows [][]cell) {
	line := func(cells []string) string { return "| " + strings.Join(cells, " | ") + " |" }
	lines := []string{
		line(mapSlice(columns, func(c column) string { return c.title })),
		line(mapSlice(columns, func(c column) string { return map[bool]string{false: "---", true: "--:"}[c.right] })),
	}
	for _, row := range rows {
		lines = append(lines, line(mapSlice(row, func(c cell) string {
			if c.text != "" && (c.style == cyan || c.style == blue) {
				return text.MarkdownCode(c.text)
			}
			return text.Markdown(c.text)
		})))
	}
	m.block(strings.Join(lines, "\n"))
}

func (m *markdownSheet) meter(_ style, used, limit int) {
	const width = 40
	filled := int(math.Ceil(share(used, limit) * width))
	m.block("`" + strings.Repeat("█", filled) + strings.Repeat("░", width-filled) + "`")
}

func (m *markdownSheet) conversations(list []conversationRow) {
	columns := []column{{title: "Title"}, {title: "ID"}, {title: "Steps", right: true}, {title: "Last active"}, {title: "Size", right: true}, {title: "Verdict"}}
	m.table(columns, mapSlice(list, func(c conversationRow) []cell {
		return []cell{{text: c.Name()}, {c.ID, cyan}, {text: c.StepText()}, {text: c.Day()}, {text: text.Size(c.Bytes)}, {text: c.verdictAndReasons()}}
	}))
}

func (m *markdownSheet) findings(v cleanupView) {
	upTo(m, v.Listed, cleanupMarkdownRows, "finding", func(list []cleanup.Finding) {
		m.heading("Findings")
		m.table([]column{{title: "Severity"}, {title: "Policy"}, {title: "Place"}, {title: "Finding"}}, mapSlice(list, func(f cleanup.Finding) []cell {
			severity := string(f.Severity)
			if f.New {
				severity += " (new)"
			}
			return []cell{{text: severity}, {text: f.Policy}, {v.Where(f.Repository, f.Place), cyan}, {text: f.Message + " " + f.Hint}}
		}))
	})
}
