package weekly

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"strconv"
	"sync"
	"time"

	"agy-audit/internal/cleanup"
	"agy-audit/internal/text"
	"agy-audit/report/internal/view"
)

// How much of each list the page shows unfolded, and how much it holds at all.
// Past these a browser slows down; the JSON report has the rest.
const (
	pageUnfolded = 3
	pageFigures  = 100
	pageItems    = 500
	pageRows     = 20_000
)

var (
	//go:embed page/*.html
	pageTemplates embed.FS
	//go:embed page/page.js
	pageScript string
	//go:embed page/base.css
	baseStyle string
	//go:embed page/pictures.css
	picturesStyle string
	//go:embed page/tables.css
	tablesStyle string
)

var pageTemplate = sync.OnceValues(func() (*template.Template, error) {
	return template.New("page.html").Funcs(template.FuncMap{
		"show":     text.Visible,
		"number":   text.Number[int],
		"size":     text.Size[int64],
		"count":    text.Count,
		"describe": describeAction,
		"prose":    proseMarkup,
		"path":     pathMarkup,
		"percent":  percent,
		"longDate": longDate,
		"fate":     fateIfLost,
	}).ParseFS(pageTemplates, "page/*.html")
})

// page is what the templates see.
type page struct {
	summary
	Style              template.CSS
	Script             template.JS
	Budgets            folded[budgetChart]
	Trails             folded[trail]
	Workspaces         []conversationGroup
	ConversationMarkup tableRows
	// MoreBudgets stands for the budgets that are folded away.
	MoreBudgets, RemovalNote string
	// rows are the conversations in the order of their table.
	rows []conversationRow
}

// WriteHTML writes a report as a page that needs no other file.
func WriteHTML(w io.Writer, r *cleanup.Report) error {
	v := summarize(r)
	contexts := v.usedContexts()
	p := &page{
		summary:     v,
		Style:       template.CSS(baseStyle + picturesStyle + tablesStyle), //nolint:gosec // It is the embedded file.
		Script:      template.JS(pageScript),                               //nolint:gosec // It is the embedded file.
		Budgets:     foldAway(v.budgetCharts(contexts), pageUnfolded, pageFigures),
		Trails:      foldAway(view.Map(v.Secrets, v.trailOf), pageUnfolded, pageFigures),
		Workspaces:  v.workspaces(),
		MoreBudgets: moreContexts(foldAway(contexts, pageUnfolded, pageFigures).Rest),
		RemovalNote: removalNote,
	}
	for _, group := range p.Workspaces {
		p.rows = append(p.rows, group.Conversations...)
	}
	p.ConversationMarkup = rowsMarkup(p.rows, p.conversationMarkup)
	layout, err := pageTemplate()
	if err != nil {
		return err
	}
	return layout.Execute(w, p)
}

// Policy lets the page run its own script and style, and load or send nothing.
func (p *page) Policy() string {
	hash := func(source string) string {
		sum := sha256.Sum256([]byte(source))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	return fmt.Sprintf("default-src 'none'; script-src %s; style-src %s; img-src data:; base-uri 'none'; form-action 'none'; "+
		"require-trusted-types-for 'script'; trusted-types rows", hash(string(p.Script)), hash(string(p.Style)))
}

// Share is a size as a percentage of the largest workspace's.
func (p *page) Share(bytes int64) string { return percent(share(bytes, p.Workspaces[0].Bytes)) }

// folded is a list of which the page shows the First, and the Rest on request.
type folded[T any] struct {
	First, Rest []T
	LeftOut     int
}

// foldAway shows so many items, and holds at most so many.
func foldAway[T any](items []T, shown, held int) folded[T] {
	shown, held = min(len(items), shown), min(len(items), held)
	return folded[T]{First: items[:shown], Rest: items[shown:held], LeftOut: len(items) - held}
}

func (*page) FoldItems(items []listItem) folded[listItem] {
	return foldAway(items, pageUnfolded, pageItems)
}

func (*page) FoldCommands(commands []cleanup.Command) folded[cleanup.Command] {
	return foldAway(commands, pageUnfolded, pageItems)
}

func (*page) FoldPaths(paths []string) folded[string] { return foldAway(paths, pageRows, pageRows) }

func percent(fraction float64) string { return strconv.FormatFloat(100*fraction, 'f', 2, 64) + "%" }

func longDate(date string) string {
	day, err := time.Parse(time.DateOnly, date)
	if err != nil {
		return text.Visible(date)
	}
	return day.Format("Monday, 2 January 2006")
}
