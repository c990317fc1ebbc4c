package weekly

import (
	"fmt"
	"math"
	"strings"

	"agy-audit/internal/cleanup"
	"agy-audit/internal/text"
	"agy-audit/report/internal/terminal"
	"agy-audit/report/internal/view"
)

// sheet is a terminal or Markdown. Its methods take any text, and make it safe.
type sheet interface {
	heading(title string)
	// subheading has a title, and a figure or other remark beside it.
	subheading(title string, remark view.Cell)
	say(tone view.Tone, words string)
	item(listItem)
	// table shows a Path cell as a path or a name, and an Info cell as a bar.
	table(columns []terminal.Column, rows [][]view.Cell)
	meter(tone view.Tone, used, limit int)
	conversations([]conversationRow)
	findings(summary)
}

// layout lays a cleanup report out on a sheet.
type layout struct {
	summary
	sheet sheet
	// few is how many items a list shows, and many how many rows a table does.
	few, many int
	// files is how many files a budget shows, beside those that are cut or demoted.
	files int
}

// ageBarWidth is in characters.
const ageBarWidth = 24

func (l layout) write() {
	l.sheet.say(view.Plain, l.Tally()+" "+l.Unread())
	l.sheet.say(view.Caution, l.OldParts())
	// Markdown is cut at its end, so the long lists come last.
	for _, section := range []func(){l.actions, l.changes, l.repositories, l.budgets, l.skills, l.ages, l.secrets, l.gaps, l.byWorkspace} {
		section()
	}
	l.sheet.findings(l.summary)
}

// upTo shows the first items of a list, and counts the rest.
func upTo[T any](s sheet, items []T, limit int, noun string, show func([]T)) {
	shown, rest := items[:min(len(items), limit)], len(items)-limit
	if len(shown) > 0 {
		show(shown)
	}
	if rest > 0 {
		s.say(view.Faint, "and "+text.Count(rest, "more "+noun))
	}
}

func (l layout) items(items []listItem) {
	for _, item := range items {
		l.sheet.item(item)
	}
}

func (l layout) commands(commands []cleanup.Command) {
	upTo(l.sheet, commands, l.many, "command", func(shown []cleanup.Command) {
		for _, c := range shown {
			l.sheet.say(view.Plain, c.Purpose+`: "`+c.Line+`"`)
		}
	})
}

func (l layout) actions() {
	l.sheet.heading("Do first")
	if len(l.Actions) == 0 {
		l.sheet.say(view.Plain, l.NothingToDo())
	} else {
		l.sheet.say(view.Faint, l.CommandsNote())
	}
	for i, action := range l.Actions {
		words, tone := describeAction(action), view.Good
		if action.Kind == cleanup.RotateKeys {
			tone = view.Bad
		}
		l.sheet.subheading(fmt.Sprintf("%d. %s", i+1, words.Title), tone.Cell(words.Figure+" "+words.Unit))
		l.sheet.say(view.Faint, words.Why)
		tasks := action.First[:min(len(action.First), l.few)]
		l.items(l.TaskItems(action.Kind, tasks))
		if rest := action.Count - len(tasks); rest > 0 {
			l.sheet.say(view.Faint, "and "+text.Number(rest)+" more")
		}
		l.commands(action.Commands)
	}
}

func (l layout) changes() {
	if l.Changes == nil {
		return
	}
	l.sheet.heading("Since " + l.Changes.Since)
	for _, list := range l.ChangeLists() {
		l.sheet.say(view.Strong, text.Number(len(list.Items))+" "+list.Title)
		upTo(l.sheet, list.Items, l.few, "change", l.items)
	}
	l.sheet.say(view.Plain, l.ChangeTally())
}

func (l layout) repositories() {
	if !l.Several() {
		return
	}
	l.sheet.heading("Repositories")
	upTo(l.sheet, l.RepositoryRows(), l.many, "repository", func(repos []repositoryRow) {
		columns := []terminal.Column{{Title: "Repository", Overflow: terminal.WrapCell}}
		for _, f := range repos[0].Figures {
			columns = append(columns, terminal.Column{Title: f.Label, Right: true})
		}
		l.sheet.table(columns, view.Map(repos, func(repo repositoryRow) []view.Cell {
			name := view.Cell{Text: repo.Name}
			if repo.IsOld() {
				name = view.Caution.Cell(repo.Name + " (" + repo.Date() + ", old)")
			} else if repo.Date() != "" {
				name.Text += " (" + repo.Date() + ")"
			}
			return append([]view.Cell{name}, view.Map(repo.Figures, func(f figure) view.Cell { return view.Cell{Text: f.Text()} })...)
		}))
	})
}

func (l layout) budgets() {
	all := l.usedContexts()
	if len(all) > 0 {
		l.sheet.heading("Always-on budgets")
	}
	shown, _ := view.Fold(all, l.few, false)
	for _, c := range shown {
		tone := view.BudgetTone(c.Percent())
		l.sheet.subheading(l.contextName(c.Repository, c.Agent, c.Folder), tone.Cell(budgetUse(c)))
		if c.LimitTokens > 0 {
			l.sheet.meter(tone, c.Tokens, c.LimitTokens)
		}
		rows := view.Map(sortFiles(c, l.files).Shown(), func(file cleanup.ContextFile) []view.Cell {
			return []view.Cell{{Text: "~" + text.Number(file.Tokens)}, view.Path.Cell(file.Path), view.Bad.Cell(fateIfLost(file))}
		})
		l.sheet.table([]terminal.Column{{Title: "Tokens", Right: true}, {Title: "File", Overflow: terminal.WrapCell}, {}}, rows)
	}
	if rest := all[len(shown):]; len(rest) > 0 {
		l.sheet.say(view.Faint, "and "+moreContexts(rest))
	}
}

func (l layout) skills() {
	upTo(l.sheet, l.SkillRows(), l.many, "skill", func(skills []skillRow) {
		l.sheet.heading("Skills")
		l.sheet.say(view.Faint, l.SkillsIntro())
		namesakes := map[string]int{}
		for _, s := range l.Skills {
			namesakes[s.Name]++
		}
		l.sheet.table([]terminal.Column{
			{Title: "Skill", Overflow: terminal.WrapCell}, {Title: "Tokens a turn", Right: true}, {Title: "Uses", Right: true}, {Title: "Last use", Overflow: terminal.WrapCell},
		}, view.Map(skills, func(s skillRow) []view.Cell {
			name, last := view.Path.Cell(l.within(s.Repository, s.Name)), view.Cell{Text: s.LastUseWords()}
			if namesakes[s.Name] > 1 {
				name.Text = s.Where
			}
			if s.Unused {
				last = view.Caution.Cell("unused: " + last.Text)
			}
			return []view.Cell{name, {Text: "~" + text.Number(s.Tokens)}, {Text: text.Number(s.Uses)}, last}
		}))
	})
}

func (l layout) ages() {
	if len(l.Conversations) == 0 {
		return
	}
	l.sheet.heading("Conversations by age and size")
	total := groupOf("", l.conversations).Bytes
	rows := view.Map(l.AgeBands(), func(band conversationGroup) []view.Cell {
		bar := strings.Repeat("█", int(math.Ceil(share(band.Bytes, total)*ageBarWidth)))
		return []view.Cell{{Text: band.Name}, {Text: text.Number(len(band.Conversations))}, view.Good.Cell(band.CanGo()), {Text: text.Size(band.Bytes)}, view.Info.Cell(bar)}
	})
	l.sheet.table([]terminal.Column{
		{Title: "Last active"}, {Title: "Count", Right: true}, {Title: "Can go", Right: true}, {Title: "Size", Right: true}, {Overflow: terminal.ShortenCell},
	}, rows)
}

func (l layout) secrets() {
	upTo(l.sheet, l.Secrets, l.few, "secret", func(secrets []cleanup.Secret) {
		l.sheet.heading("Where each secret went")
		for _, secret := range secrets {
			trail := l.trailOf(secret)
			l.sheet.subheading(trail.Label, view.SeverityTone(secret.Severity).Cell(strings.TrimPrefix(trail.Alarm+", "+trail.Severity, ", ")))
			for _, stop := range trail.Stops {
				l.sheet.item(listItem{Words: stop.Date + " " + stop.Kind + " " + stop.Detail, Places: []string{stop.Where}})
			}
			l.commands(trail.Commands)
		}
	})
}

func (l layout) gaps() {
	lists, limits := l.GapLists(), l.Limits()
	if len(lists)+len(limits) > 0 {
		l.sheet.heading("Not covered")
	}
	for _, list := range lists {
		upTo(l.sheet, list.Paths, l.few, "file", func(paths []string) { l.sheet.item(listItem{Words: list.Title, Places: paths}) })
	}
	upTo(l.sheet, view.Map(limits, func(words string) listItem { return listItem{Words: words} }), l.many, "notice", l.items)
}

func (l layout) byWorkspace() {
	each := l.few
	if len(l.Conversations) <= 3*l.many {
		each = len(l.Conversations)
	}
	upTo(l.sheet, l.workspaces(), l.many, "workspace", func(groups []conversationGroup) {
		l.sheet.heading("Conversations by workspace")
		l.sheet.say(view.Plain, removalNote)
		l.items(l.removalExamples())
		for _, group := range groups {
			l.sheet.subheading(group.Name, view.Cell{Text: group.summary()})
			upTo(l.sheet, group.Conversations, each, "conversation", l.sheet.conversations)
		}
	})
}
