package report

import (
	"fmt"
	"math"
	"strings"

	"agy-audit/internal/cleanup"
	"agy-audit/internal/text"
)

// sheet is a terminal or Markdown. Its methods take any text, and make it safe.
type sheet interface {
	heading(title string)
	// subheading has a title, and a figure or other remark beside it.
	subheading(title string, remark cell)
	say(st style, words string)
	item(listItem)
	// table shows cyan cells as paths or names, and blue ones as bars.
	table(columns []column, rows [][]cell)
	meter(st style, used, limit int)
	conversations([]conversationRow)
	findings(cleanupView)
}

// cleanupLayout lays a cleanup report out on a sheet.
type cleanupLayout struct {
	cleanupView
	sheet sheet
	// few is how many items a list shows, and many how many rows a table does.
	few, many int
}

// ageBarWidth is in characters.
const ageBarWidth = 24

func (l cleanupLayout) write() {
	l.sheet.say(plain, l.Tally()+" "+l.Unread())
	// Markdown is cut at its end, so the long lists come last.
	for _, section := range []func(){l.actions, l.changes, l.repositories, l.budgets, l.ages, l.secrets, l.gaps, l.byWorkspace} {
		section()
	}
	l.sheet.findings(l.cleanupView)
}

// upTo shows the first items of a list, and counts the rest.
func upTo[T any](s sheet, items []T, limit int, noun string, show func([]T)) {
	shown, rest := items[:min(len(items), limit)], len(items)-limit
	if len(shown) > 0 {
		show(shown)
	}
	if rest > 0 {
		s.say(dim, "and "+text.Count(rest, "more "+noun))
	}
}

func (l cleanupLayout) items(items []listItem) {
	for _, item := range items {
		l.sheet.item(item)
	}
}

func (l cleanupLayout) actions() {
	l.sheet.heading("Do first")
	if len(l.Actions) == 0 {
		l.sheet.say(plain, l.NothingToDo())
	}
	for i, action := range l.Actions {
		words, tone := describeAction(action), green
		if action.Kind == cleanup.RotateKeys {
			tone = red
		}
		l.sheet.subheading(fmt.Sprintf("%d. %s", i+1, words.Title), cell{words.Figure + " " + words.Unit, tone})
		l.sheet.say(dim, words.Why)
		l.sheet.say(dim, words.Fix)
		tasks := action.First[:min(len(action.First), l.few)]
		l.items(l.TaskItems(tasks))
		if rest := action.Count - len(tasks); rest > 0 {
			l.sheet.say(dim, "and "+text.Number(rest)+" more")
		}
	}
}

func (l cleanupLayout) changes() {
	if l.Changes == nil {
		return
	}
	l.sheet.heading("Since " + l.Changes.Since)
	for _, list := range l.ChangeLists() {
		l.sheet.say(bold, text.Number(len(list.Items))+" "+list.Title)
		upTo(l.sheet, list.Items, l.few, "change", l.items)
	}
	l.sheet.say(plain, l.ChangeTally())
}

func (l cleanupLayout) repositories() {
	if !l.Several() {
		return
	}
	l.sheet.heading("Repositories")
	upTo(l.sheet, l.RepositoryRows(), l.many, "repository", func(repos []repositoryRow) {
		columns := []column{{title: "Repository", overflow: wrapCell}}
		for _, f := range repos[0].Figures {
			columns = append(columns, column{title: f.Label, right: true})
		}
		l.sheet.table(columns, mapSlice(repos, func(repo repositoryRow) []cell {
			return append([]cell{{text: repo.Name}}, mapSlice(repo.Figures, func(f figure) cell { return cell{text: f.Text()} })...)
		}))
	})
}

var budgetStyles = map[string]style{"over": red, "near": yellow, "within": green}

func (l cleanupLayout) budgets() {
	upTo(l.sheet, l.usedContexts(), l.few, "context", func(contexts []cleanup.Context) {
		l.sheet.heading("Always-on budgets")
		for _, c := range contexts {
			tone := budgetStyles[budgetLevel(c)]
			l.sheet.subheading(l.contextName(c.Repository, c.Agent, c.Folder), cell{budgetUse(c), tone})
			if c.LimitTokens > 0 {
				l.sheet.meter(tone, c.Tokens, c.LimitTokens)
			}
			rows := mapSlice(largestFiles(c, l.few), func(file cleanup.ContextFile) []cell {
				return []cell{{text: "~" + text.Number(file.Tokens)}, {file.Path, cyan}, {mishap(file), red}}
			})
			l.sheet.table([]column{{title: "Tokens", right: true}, {title: "File", overflow: wrapCell}, {}}, rows)
		}
	})
}

func (l cleanupLayout) ages() {
	if len(l.Conversations) == 0 {
		return
	}
	l.sheet.heading("Conversations by age and size")
	total := groupOf("", l.Conversations).Bytes
	rows := mapSlice(l.AgeBands(), func(band conversationGroup) []cell {
		bar := strings.Repeat("█", int(math.Ceil(share(band.Bytes, total)*ageBarWidth)))
		return []cell{{text: band.Name}, {text: text.Number(len(band.Conversations))}, {band.CanGo(), green}, {text: text.Size(band.Bytes)}, {bar, blue}}
	})
	l.sheet.table([]column{
		{title: "Last active"}, {title: "Count", right: true}, {title: "Can go", right: true}, {title: "Size", right: true}, {overflow: shortenCell},
	}, rows)
}

func (l cleanupLayout) secrets() {
	upTo(l.sheet, l.Secrets, l.few, "secret", func(secrets []cleanup.Secret) {
		l.sheet.heading("Where each secret went")
		for _, secret := range secrets {
			l.sheet.subheading(secretLabel(secret), cell{string(secret.Severity), severityStyle(secret.Severity)})
			for _, stop := range l.trailStops(secret) {
				l.sheet.item(listItem{Words: stop.Date + " " + stop.Kind + " " + stop.Detail, Places: []string{stop.Where}})
			}
		}
	})
}

func (l cleanupLayout) gaps() {
	lists, limits := l.GapLists(), l.Limits()
	if len(lists)+len(limits) > 0 {
		l.sheet.heading("Not covered")
	}
	for _, list := range lists {
		upTo(l.sheet, list.Paths, l.few, "file", func(paths []string) { l.sheet.item(listItem{Words: list.Title, Places: paths}) })
	}
	upTo(l.sheet, mapSlice(limits, func(words string) listItem { return listItem{Words: words} }), l.many, "notice", l.items)
}

func (l cleanupLayout) byWorkspace() {
	each := l.few
	if len(l.Conversations) <= 3*l.many {
		each = len(l.Conversations)
	}
	upTo(l.sheet, l.workspaces(), l.many, "workspace", func(groups []conversationGroup) {
		l.sheet.heading("Conversations by workspace")
		l.sheet.say(plain, removalNote)
		l.items(mapSlice(l.removalExamples(), func(words string) listItem { return listItem{Words: words} }))
		for _, group := range groups {
			l.sheet.subheading(group.Name, cell{text: group.summary()})
			upTo(l.sheet, group.Conversations, each, "conversation", func(list []cleanup.Conversation) { l.sheet.conversations(rowsOf(list)) })
		}
	})
}
