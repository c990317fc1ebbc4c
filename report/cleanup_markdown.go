package report

import (
	"fmt"
	"io"
	"math"
	"strings"

	"agy-audit/internal/cleanup"
	"agy-audit/internal/text"
)

// How much of each list Markdown shows. With cleanupMarkdownBytes they keep it
// within the 1 MiB of a GitHub job summary.
const (
	cleanupMarkdownItems = 10
	cleanupMarkdownRows  = 200
	cleanupMarkdownBytes = 900 << 10
)

// cleanupMarkdown writes a cleanup report as GitHub Markdown.
type cleanupMarkdown struct {
	cleanupView
	out *strings.Builder
}

func (m cleanupMarkdown) write(w io.Writer) error {
	m.printf("# %s: cleanup report, %s\n", m.Subject(), m.Date)
	m.printf("\n%s\n", m.Tally()+" "+m.Unread())
	for _, section := range []func(){m.actions, m.changes, m.budgets, m.ages, m.secrets, m.repositories, m.gaps, m.conversations, m.findings} {
		section()
	}
	out := m.out.String()
	if len(out) > cleanupMarkdownBytes {
		out = out[:strings.LastIndexByte(out[:cleanupMarkdownBytes], '\n')] + "\n\nThe rest does not fit: see the HTML or JSON report.\n"
	}
	_, err := io.WriteString(w, out)
	return err
}

// asCode marks an argument of printf as a path or a name.
type asCode string

// printf takes markup in its format alone: every argument stays text.
func (m cleanupMarkdown) printf(format string, args ...any) {
	for i, arg := range args {
		switch arg := arg.(type) {
		case string:
			args[i] = text.Markdown(arg)
		case asCode:
			if arg != "" {
				args[i] = text.MarkdownCode(string(arg))
			}
		}
	}
	fmt.Fprintf(m.out, format, args...)
}

func (m cleanupMarkdown) more(n int, noun string) {
	if n > 0 {
		m.printf("\nThe HTML and JSON reports list %s.\n", text.Count(n, "more "+noun))
	}
}

func (m cleanupMarkdown) actions() {
	m.printf("\n## Do first\n")
	if len(m.Actions) == 0 {
		m.printf("\n%s\n", m.NothingToDo())
	}
	for i, action := range m.Actions {
		words := describeAction(action)
		m.printf("\n### %d. %s: %s\n\n%s\n\n", i+1, words.Title, words.Figure+" "+words.Unit, words.Why)
		for _, task := range action.First {
			if task.Bytes > 0 {
				task.Message = text.Size(task.Bytes) + ". " + task.Message
			}
			m.printf("- %s: %s\n", asCode(m.Where(task.Repository, task.Place)), task.Message+" "+briefHint(task.Hint))
		}
		if rest := action.Count - len(action.First); rest > 0 {
			m.printf("- and %s more\n", text.Number(rest))
		}
	}
}

func (m cleanupMarkdown) changes() {
	if m.Changes == nil {
		return
	}
	m.printf("\n## Since %s\n", m.Changes.Since)
	for _, list := range m.changeLists() {
		m.printf("\n**%s %s**\n", text.Number(len(list.Items)), list.Title)
		items := excerptOf(list.Items, cleanupMarkdownItems)
		for _, item := range items.Shown {
			m.printf("- %s %s\n", item.What, asCode(item.Where))
		}
		m.more(items.LeftOut, "change")
	}
	if tally := m.ChangeTally(); tally != "" {
		m.printf("\n%s\n", tally)
	}
}

// textBar draws a fraction in characters.
func textBar(fraction float64) asCode {
	const width = 20
	filled := int(math.Ceil(fraction * width))
	return asCode(strings.Repeat("█", filled) + strings.Repeat("░", width-filled))
}

func (m cleanupMarkdown) budgets() {
	contexts := excerptOf(m.usedContexts(), cleanupMarkdownItems)
	for i, c := range contexts.Shown {
		if i == 0 {
			m.printf("\n## Always-on budgets\n")
		}
		m.printf("\n**%s**: %s\n", m.contextName(c.Repository, c.Agent, c.Folder), budgetUse(c))
		m.printf("\n| File | Tokens | Share |\n|---|--:|---|\n")
		for _, file := range largestFiles(c, chartedFiles) {
			m.printf("| %s %s | %s | %s |\n", asCode(file.Path), mishap(file), "~"+text.Number(file.Tokens), textBar(share(file.Tokens, max(c.Tokens, c.LimitTokens))))
		}
	}
	m.more(contexts.LeftOut, "context")
}

func (m cleanupMarkdown) ages() {
	if len(m.Conversations) == 0 {
		return
	}
	m.printf("\n## Conversations by age and size\n\n| Last active | Count | Can go | Size | Share |\n|---|--:|--:|--:|---|\n")
	total := groupOf("", m.Conversations).Bytes
	for _, band := range m.AgeBands() {
		m.printf("| %s | %s | %s | %s | %s |\n", band.Name, text.Number(len(band.Conversations)), band.CanGo(), text.Size(band.Bytes), textBar(share(band.Bytes, total)))
	}
}

func (m cleanupMarkdown) secrets() {
	secrets := excerptOf(m.Secrets, cleanupMarkdownItems)
	for i, secret := range secrets.Shown {
		if i == 0 {
			m.printf("\n## Where each secret went\n")
		}
		m.printf("\n**%s**\n\n", secretLabel(secret))
		for j, stop := range m.trailStops(secret) {
			m.printf("%d. %s %s\n", j+1, stop.Date+" "+stop.Kind+" "+stop.Detail, asCode(stop.Where))
		}
	}
	m.more(secrets.LeftOut, "secret")
}

func (m cleanupMarkdown) conversations() {
	if len(m.Conversations) == 0 {
		return
	}
	m.printf("\n## Conversations by workspace\n\n%s\n\n", removalNote)
	for _, example := range m.removalExamples() {
		m.printf("- %s\n", example)
	}
	groups := excerptOf(m.workspaces(), cleanupMarkdownRows)
	for _, group := range groups.Shown {
		m.printf("\n### %s: %s, %s\n", asCode(group.Name), text.Count(len(group.Conversations), "conversation"), text.Size(group.Bytes))
		m.printf("\n| ID | Title | Steps | Last active | Size | Verdict | Why |\n|---|---|--:|---|--:|---|---|\n")
		list := excerptOf(group.Conversations, cleanupMarkdownRows)
		for _, c := range list.Shown {
			row := conversationRow{c}
			m.printf("| %s | %s | %s | %s | %s | %s | %s |\n",
				asCode(c.ID), row.Name(), row.StepText(), row.Day(), text.Size(c.Bytes), row.decision(), row.Reasons())
		}
		m.more(list.LeftOut, "conversation")
	}
	m.more(groups.LeftOut, "workspace")
}

func (m cleanupMarkdown) repositories() {
	if !m.Several() {
		return
	}
	m.printf("\n## Repositories\n\n| Repository | Errors | Warnings | Notes | Files | Fullest budget |\n|---|--:|--:|--:|--:|--:|\n")
	list := excerptOf(m.RepositoryRows(), cleanupMarkdownRows)
	for _, repo := range list.Shown {
		m.printf("| %s |", repo.Name)
		for _, f := range repo.Figures {
			m.printf(" %s |", f.Text())
		}
		m.printf("\n")
	}
	m.more(list.LeftOut, "repository")
}

func (m cleanupMarkdown) gaps() {
	lists, limits := m.gapLists(), excerptOf(m.Limits(), cleanupMarkdownRows)
	if len(lists)+len(limits.Shown) > 0 {
		m.printf("\n## Not covered\n\n")
	}
	for _, list := range lists {
		m.printf("- %s\n", list.Title)
		paths := excerptOf(list.Paths, cleanupMarkdownItems)
		for _, path := range paths.Shown {
			m.printf("  - %s\n", asCode(path))
		}
		if paths.LeftOut > 0 {
			m.printf("  - and %s more\n", text.Number(paths.LeftOut))
		}
	}
	for _, sentence := range limits.Shown {
		m.printf("- %s\n", sentence)
	}
	m.more(limits.LeftOut, "notice")
}

func (m cleanupMarkdown) findings() {
	if len(m.Listed) == 0 {
		return
	}
	m.printf("\n## Findings\n\n| Severity | Policy | Place | Finding |\n|---|---|---|---|\n")
	list := excerptOf(m.Listed, cleanupMarkdownRows)
	for _, f := range list.Shown {
		m.printf("| %s | %s | %s | %s |\n", severityLabel(f), f.Policy, asCode(m.Where(f.Repository, f.Place)), f.Message+" "+f.Hint)
	}
	m.more(list.LeftOut, "finding")
}

func severityLabel(f cleanup.Finding) string {
	if f.New {
		return string(f.Severity) + " (new)"
	}
	return string(f.Severity)
}
