package report

import (
	"fmt"
	"io"
	"math"
	"strings"

	"agy-audit/internal/cleanup"
	"agy-audit/internal/text"
	"agy-audit/policies/finding"
)

// How much of each list the table shows unless it is verbose.
const (
	tableExamples      = 3
	tableRows          = 10
	tableConversations = 30
)

// cleanupTable prints a cleanup report for a terminal.
type cleanupTable struct {
	*screen
	cleanupView
	verbose bool
}

func (t cleanupTable) write(w io.Writer) error {
	t.paragraph("", bold, fmt.Sprintf("%s: cleanup report, %s", t.Subject(), t.Date))
	t.paragraph("", plain, t.Tally()+" "+t.Unread())
	t.actions()
	t.changes()
	t.budgets()
	t.ages()
	t.secrets()
	t.conversations()
	t.repositories()
	t.allFindings()
	t.gaps()
	t.blank()
	if !t.verbose {
		t.paragraph("", dim, "--verbose lists everything; --output html=report.html writes a page to explore.")
	}
	return t.flush(w)
}

func (t cleanupTable) heading(title string) {
	t.blank()
	t.paragraph("", bold, strings.ToUpper(title))
}

// limit is how many items of a list to show.
func (t cleanupTable) limit(folded int) int {
	if t.verbose {
		return math.MaxInt
	}
	return folded
}

func (t cleanupTable) more(indent string, n int, noun string) {
	if n > 0 {
		t.paragraph(indent, dim, "and "+text.Count(n, "more "+noun))
	}
}

func (t cleanupTable) actions() {
	t.heading("Do first")
	if len(t.Actions) == 0 {
		t.paragraph("", plain, t.NothingToDo())
	}
	const indent = "   "
	for i, action := range t.Actions {
		words, tone := describeAction(action), green
		if action.Kind == cleanup.RotateKeys {
			tone = red
		}
		if i > 0 {
			t.blank()
		}
		title, gain := fmt.Sprintf("%d. %s", i+1, words.Title), words.Figure+" "+words.Unit
		if space := min(t.Width, defaultWidth) - text.Width(title+gain); space > 1 {
			t.line(t.paint(bold, title) + strings.Repeat(" ", space) + t.paint(tone, gain))
		} else {
			t.paragraph("", bold, title)
			t.paragraph(indent, tone, gain)
		}
		t.paragraph(indent, dim, words.Why)
		tasks := excerptOf(action.First, t.limit(tableExamples)).Shown
		for j, task := range tasks {
			t.task(task, j == len(tasks)-1 || task.Hint != tasks[j+1].Hint)
		}
		if rest := action.Count - len(tasks); rest > 0 {
			t.paragraph(indent, dim, "and "+text.Number(rest)+" more")
		}
	}
}

func (t cleanupTable) task(task cleanup.Task, withHint bool) {
	const indent = "     "
	if task.Bytes > 0 {
		t.paragraph("   - ", plain, text.Size(task.Bytes)+": "+task.Message)
	} else {
		t.paragraph("   - ", plain, leadSentence(task.Message))
		task.Path = t.fromDir(task.Path)
		t.line(indent + t.paint(cyan, text.Safe(t.Where(task.Repository, task.Place))))
	}
	if withHint && task.Hint != "" {
		t.paragraph(indent, dim, briefHint(task.Hint))
	}
}

func (t cleanupTable) changes() {
	if t.Changes == nil {
		return
	}
	t.heading("Since " + t.Changes.Since)
	for _, list := range t.changeLists() {
		t.paragraph("", plain, text.Number(len(list.Items))+" "+list.Title)
		items := excerptOf(list.Items, t.limit(tableExamples))
		for _, item := range items.Shown {
			t.paragraph("  - ", plain, item.What)
			t.line("    " + t.paint(cyan, text.Safe(item.Where)))
		}
		t.more("  ", items.LeftOut, "change")
	}
	if tally := t.ChangeTally(); tally != "" {
		t.paragraph("", plain, tally)
	}
}

var budgetStyles = map[string]style{"over": red, "near": yellow, "within": green}

func (t cleanupTable) budgets() {
	contexts := excerptOf(t.usedContexts(), t.limit(tableExamples))
	for i, c := range contexts.Shown {
		if t.blank(); i == 0 {
			t.heading("Always-on budgets")
		}
		tone := budgetStyles[budgetLevel(c)]
		t.paragraph("", plain, t.contextName(c.Repository, c.Agent, c.Folder)+": "+budgetUse(c))
		if c.LimitTokens > 0 {
			t.line(t.bar(tone, c.Tokens, c.LimitTokens, min(t.Width, defaultWidth)))
		}
		var rows [][]cell
		for _, file := range largestFiles(c, min(t.limit(tableExamples+1), len(c.Files))) {
			rows = append(rows, []cell{{text: "~" + text.Number(file.Tokens)}, {file.Path, cyan}, {mishap(file), red}})
		}
		t.table([]column{{right: true}, {overflow: wrapCell}, {}}, rows)
	}
	t.more("", contexts.LeftOut, "context")
}

func (t cleanupTable) ages() {
	if len(t.Conversations) == 0 {
		return
	}
	t.heading("Conversations by age and size")
	total, barWidth := groupOf("", t.Conversations).Bytes, min(t.Width, defaultWidth)-48
	var rows [][]cell
	for _, band := range t.AgeBands() {
		bar := strings.Repeat("█", max(0, int(math.Ceil(share(band.Bytes, total)*float64(barWidth)))))
		rows = append(rows, []cell{{text: band.Name}, {text: text.Number(len(band.Conversations))}, {band.CanGo(), green}, {text: text.Size(band.Bytes)}, {bar, blue}})
	}
	t.table([]column{{title: "LAST ACTIVE"}, {title: "COUNT", right: true}, {title: "CAN GO", right: true}, {title: "SIZE", right: true}, {}}, rows)
}

func (t cleanupTable) secrets() {
	secrets := excerptOf(t.Secrets, t.limit(tableExamples))
	for i, secret := range secrets.Shown {
		if i == 0 {
			t.heading("Where each secret went")
		}
		t.paragraph("", severityStyle(secret.Severity), secretLabel(secret))
		for _, stop := range t.trailStops(secret) {
			t.paragraph("  "+text.Pad(text.Safe(stop.Date), len("2006-01-02"))+gutter, plain, stop.Kind+" "+stop.Detail)
			if stop.Where != "" {
				t.line("    " + t.paint(cyan, text.Safe(stop.Where)))
			}
		}
	}
	t.more("", secrets.LeftOut, "secret")
}

func (t cleanupTable) conversations() {
	if len(t.Conversations) == 0 {
		return
	}
	t.heading("Conversations by workspace")
	groups, each := excerptOf(t.workspaces(), t.limit(tableRows)), t.limit(tableExamples)
	if len(t.Conversations) <= tableConversations {
		each = tableConversations
	}
	// The padding lines up the tables of all workspaces.
	title := text.Pad("TITLE AND ID", min(t.Width, defaultWidth)-len("  STEPS  LAST ACTIVE  999 kB"))
	for _, group := range groups.Shown {
		t.paragraph("", cyan, fmt.Sprintf("%s: %s, %s", group.Name, text.Count(len(group.Conversations), "conversation"), text.Size(group.Bytes)))
		list := excerptOf(group.Conversations, each)
		var rows [][]cell
		for _, c := range list.Shown {
			row := conversationRow{c}
			rows = append(rows,
				[]cell{{text: row.Name()}, {text: row.StepText()}, {text: row.Day()}, {text: text.Size(c.Bytes)}},
				[]cell{{c.ID + " " + row.Reasons(), dim}, {}, {row.decision(), green}, {}})
		}
		t.table([]column{{title: title, overflow: wrapCell}, {title: "STEPS", right: true}, {title: "LAST ACTIVE"}, {title: "SIZE", right: true}}, rows)
		t.more("", list.LeftOut, "conversation")
		t.blank()
	}
	t.more("", groups.LeftOut, "workspace")
	t.paragraph("", plain, removalNote)
	for _, example := range t.removalExamples() {
		t.paragraph("- ", plain, example)
	}
}

func (t cleanupTable) repositories() {
	if !t.Several() {
		return
	}
	t.heading("Repositories")
	list := excerptOf(t.RepositoryRows(), t.limit(tableRows))
	columns := []column{{title: "REPOSITORY", overflow: wrapCell}}
	for _, f := range list.Shown[0].Figures {
		columns = append(columns, column{title: strings.ToUpper(f.Label), right: true})
	}
	var rows [][]cell
	for _, repo := range list.Shown {
		row := []cell{{text: repo.Name}}
		for _, f := range repo.Figures {
			row = append(row, cell{text: f.Text()})
		}
		rows = append(rows, row)
	}
	t.table(columns, rows)
	t.more("", list.LeftOut, "repository")
}

func (t cleanupTable) allFindings() {
	if !t.verbose {
		return
	}
	for _, group := range groupBy(t.Listed, func(f cleanup.Finding) string { return t.within(f.Repository, "") }) {
		t.blank()
		t.paragraph("", bold, t.within(group[0].Repository, "FINDINGS"))
		t.findings(mapExcerpt(group, len(group), func(f cleanup.Finding) finding.Finding { return f.Finding }).Shown, true)
	}
}

func (t cleanupTable) gaps() {
	lists, limits := t.gapLists(), excerptOf(t.Limits(), t.limit(tableRows))
	if len(lists)+len(limits.Shown) > 0 {
		t.heading("Not covered")
	}
	for _, list := range lists {
		t.paragraph("- ", yellow, list.Title)
		paths := excerptOf(list.Paths, t.limit(tableExamples))
		for _, path := range paths.Shown {
			t.line("  " + text.Safe(path))
		}
		t.more("  ", paths.LeftOut, "file")
	}
	for _, sentence := range limits.Shown {
		t.paragraph("- ", plain, sentence)
	}
	t.more("", limits.LeftOut, "notice")
}

// share is part as a fraction of whole, from 0 to 1 whatever a saved report claims.
func share[N int | int64 | float64](part, whole N) float64 {
	if whole <= 0 {
		return 0
	}
	return min(max(float64(part)/float64(whole), 0), 1)
}
