package weekly

import (
	"cmp"
	"fmt"
	"html"
	"html/template"
	"slices"
	"strconv"
	"strings"
	"sync"

	"agy-audit/internal/cleanup"
	"agy-audit/internal/lazy"
	"agy-audit/internal/text"
	"agy-audit/report/internal/view"
)

// What the page has thousands of is written here: in the template it would take
// half as long again as scanning the conversations.

// markup collects HTML.
type markup struct{ html strings.Builder }

// printf takes markup in its format and as template.HTML. Every other argument stays text, so its
// verb, which is always %v, may stand in an element or in a quoted attribute that holds no address or code.
func (m *markup) printf(format string, args ...any) {
	for _, arg := range args {
		before, after, _ := strings.Cut(format, "%v")
		m.html.WriteString(before)
		switch format = after; arg := arg.(type) {
		case template.HTML:
			m.html.WriteString(string(arg))
		case string:
			m.html.WriteString(escape(arg))
		default:
			m.html.WriteString(escape(fmt.Sprint(arg)))
		}
	}
	m.html.WriteString(format)
}

func escape(words string) string { return html.EscapeString(text.Visible(words)) }

// pathMarkup shows a path as code, which a narrow column breaks at its slashes.
func pathMarkup(path string) template.HTML {
	return template.HTML("<code>" + strings.ReplaceAll(escape(path), "/", "/<wbr>") + "</code>") //nolint:gosec // The path is escaped.
}

// agentCommand is another program's command on one conversation, as the advice of its format words it.
var agentCommand = lazy.Regexp(`\brun ([a-z][-a-z]* [-a-z]+[ =][0-9a-f]{8}(?:-[0-9a-f]{4,12}){4})\b`)

// proseMarkup sets off the commands in a hint. The page's script gives each a button that copies it.
func proseMarkup(words string) template.HTML {
	parts := view.Map(text.SplitCommands(words), escape)
	for i, part := range parts {
		switch {
		case i%2 == 1:
			parts[i] = "<kbd>" + part + "</kbd>"
		case i > 0 && (part == "." || strings.HasPrefix(part, ". ")): // the full stop would stand alone after the button
			parts[i] = part[1:]
		}
		if i%2 == 0 && strings.Contains(part, "run ") {
			parts[i] = agentCommand().ReplaceAllString(parts[i], "run <kbd>$1</kbd>")
		}
	}
	return template.HTML(strings.Join(parts, "")) //nolint:gosec // The words are escaped.
}

// tableRows is the rows of a long table. The Later ones stand in a noscript element, which a
// browser with scripts takes for mere text: it builds only those that the script asks for.
type tableRows struct {
	First batch
	Later []batch
	// LaterCount and LeftOut count the rows in Later, and those that the page does not hold.
	LaterCount, LeftOut int
}

// batch waits for some rows.
type batch func() template.HTML

// rowsMarkup starts to write the rows on all cores, while the template goes on with the rest of the page.
func rowsMarkup[T any](items []T, write func(*markup, T)) tableRows {
	start := func(items []T) batch {
		wait := sync.OnceValue(func() template.HTML { return markupOf(items, write) })
		go wait()
		return wait
	}
	rows := foldAway(items, pageItems, pageRows)
	return tableRows{start(rows.First), view.Map(slices.Collect(slices.Chunk(rows.Rest, pageItems)), start), len(rows.Rest), rows.LeftOut}
}

func markupOf[T any](items []T, write func(*markup, T)) template.HTML {
	var m markup
	for i, item := range items {
		if write(&m, item); i == 0 {
			m.html.Grow(m.html.Len() * len(items) * 9 / 8) // the others are much the same size
		}
	}
	return template.HTML(m.html.String()) //nolint:gosec // printf has escaped all that is not a constant.
}

func (s scatter) Circles() template.HTML {
	const crowd = 50
	radius := 6
	if len(s.dots) > crowd {
		radius = 4
	}
	return markupOf(s.dots, func(m *markup, d dot) {
		if d.beneath > 0 {
			d.label += ", and " + text.Number(d.beneath) + " more like it"
		}
		m.printf(`<circle class="%v" cx="%v" cy="%v" r="%v"><title>%v</title></circle>`, d.class, percent(d.x), percent(d.y), radius, d.label)
	})
}

func (p *page) conversationMarkup(m *markup, c conversationRow) {
	workspace, titled := cmp.Or(c.Workspace, noWorkspace), "titled"
	if c.Title == "" {
		titled = "untitled"
	}
	m.printf(`<tr data-workspace="%v" data-verdict="%v">`, workspace, c.Verdict())
	m.printf(`<td><p class="%v">%v</p> <p class="id">%v <code>%v</code></p>`, titled, c.Name(), p.agentName(c.Agent), c.ID)
	if command := p.CleanCommand(*c.Conversation); command != "" {
		m.printf(`<details><summary>How to remove</summary><p class="hint">Run <kbd>%v</kbd> or %v.</p></details>`, command, proseMarkup(c.HowToRemove))
	} else if c.HowToRemove != "" {
		m.printf(`<details><summary>How to remove</summary><p class="hint">To remove it, %v.</p></details>`, proseMarkup(c.HowToRemove))
	}
	m.printf(`</td><td class="whole">%v</td>`, pathMarkup(workspace))
	const number = `<td class="num" data-label="%v" data-sort="%v">%v</td>`
	m.printf(number, "Steps", c.steps().SortKey(), c.steps().Text())
	m.printf(number, "Last active", c.lastActiveKey(), c.Day())
	m.printf(number, "Size", strconv.FormatInt(c.Bytes, 10), text.Size(c.Bytes))
	m.printf(`<td class="whole verdict"><span class="tag %v">%v</span> <span>%v</span></td></tr>`+"\n", c.Class(), c.Verdict(), c.Reasons())
}

func (p *page) FindingMarkup() tableRows {
	return rowsMarkup(p.Listed, func(m *markup, f cleanup.Finding) {
		change := "earlier"
		if f.New {
			change = "new"
		}
		m.printf(`<tr data-task="%v" data-severity="%v" data-policy="%v" data-repository="%v" data-change="%v">`,
			actionPhrases[f.Action()].title, f.Severity, f.Policy, cmp.Or(f.Repository, "(home folder)"), change)
		m.printf(`<td data-sort="%v"><span class="tag %v">%v</span></td><td class="policy">%v</td>`, cleanup.Rank(f.Severity), f.Severity, f.Severity, f.Policy)
		m.printf(`<td class="whole"><p>%v`, pathMarkup(p.Where(f.Repository, f.Place)))
		if f.New {
			m.printf(` <span class="tag new">new</span>`)
		}
		if f.Remedy() != nil {
			m.printf(` <span class="tag good">fixable</span>`)
		}
		m.printf(`</p> <p>%v</p> <p class="hint">%v</p>`, f.Message, proseMarkup(f.Hint))
		m.relatedPlaces(f)
		m.printf("</td></tr>\n")
	})
}

func (m *markup) relatedPlaces(f cleanup.Finding) {
	const listed = 10
	related := foldAway(f.Related, listed, listed)
	if len(related.First) == 0 {
		return
	}
	m.printf(`<details><summary>Related places</summary><ul class="brief">`)
	for _, place := range related.First {
		m.printf(`<li><span>%v</span> <code>%v</code></li>`, place.Message, view.PlaceWords(place.Place))
	}
	if related.LeftOut > 0 {
		m.printf(`<li>and %v</li>`, text.Count(related.LeftOut, "more place"))
	}
	m.printf(`</ul></details>`)
}
