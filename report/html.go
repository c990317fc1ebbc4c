package report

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
)

// How much of each list the page shows unfolded, and how much it holds at all.
// Past these a browser slows down; the JSON report has the rest.
const (
	pageUnfolded = 4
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
		"brief":    briefHint,
		"percent":  percent,
		"longDate": longDate,
	}).ParseFS(pageTemplates, "page/*.html")
})

// page is what the templates see.
type page struct {
	cleanupView
	Style            template.CSS
	Script           template.JS
	Budgets          folded[budgetChart]
	Trails           folded[trail]
	Workspaces       []conversationGroup
	ConversationRows excerpt[conversationRow]
	FindingRows      excerpt[cleanup.Finding]
	RemovalNote      string
}

func writePage(w io.Writer, v cleanupView) error {
	layout, err := pageTemplate()
	if err != nil {
		return err
	}
	p := &page{
		cleanupView: v,
		Style:       template.CSS(baseStyle + picturesStyle + tablesStyle), //nolint:gosec // It is the embedded file.
		Script:      template.JS(pageScript),                               //nolint:gosec // It is the embedded file.
		Budgets:     foldAway(v.budgetCharts()),
		Trails:      foldAway(mapExcerpt(v.Secrets, pageFigures, v.trail)),
		Workspaces:  v.workspaces(),
		FindingRows: excerptOf(v.Listed, pageRows),
		RemovalNote: removalNote,
	}
	var conversations []cleanup.Conversation
	for _, group := range p.Workspaces {
		conversations = append(conversations, group.Conversations...)
	}
	p.ConversationRows = mapExcerpt(conversations, pageRows, func(c cleanup.Conversation) conversationRow { return conversationRow{c} })
	return layout.Execute(w, p)
}

// Policy lets the page run its own script and style, and load or send nothing.
func (p *page) Policy() string {
	hash := func(source string) string {
		sum := sha256.Sum256([]byte(source))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	return fmt.Sprintf("default-src 'none'; script-src %s; style-src %s; img-src data:; base-uri 'none'; form-action 'none'; "+
		"require-trusted-types-for 'script'", hash(string(p.Script)), hash(string(p.Style)))
}

// Share is a size as a percentage of the largest workspace's.
func (p *page) Share(bytes int64) string { return percent(share(bytes, p.Workspaces[0].Bytes)) }

// folded is a list of which the page shows the First, and the Rest on request.
type folded[T any] struct {
	First, Rest []T
	LeftOut     int
}

func foldAway[T any](list excerpt[T]) folded[T] {
	first := min(len(list.Shown), pageUnfolded)
	return folded[T]{First: list.Shown[:first], Rest: list.Shown[first:], LeftOut: list.LeftOut}
}

type changeCard struct {
	changeList
	folded[changeItem]
}

func (p *page) ChangeCards() []changeCard {
	var cards []changeCard
	for _, list := range p.changeLists() {
		cards = append(cards, changeCard{list, foldAway(excerptOf(list.Items, pageItems))})
	}
	return cards
}

type gapCard struct {
	Title string
	Paths excerpt[string]
}

func (p *page) GapCards() []gapCard {
	var cards []gapCard
	for _, list := range p.gapLists() {
		cards = append(cards, gapCard{list.Title, excerptOf(list.Paths, pageRows)})
	}
	return cards
}

type trail struct {
	Label, Severity string
	Stops           []trailStop
}

func (v cleanupView) trail(s cleanup.Secret) trail {
	return trail{Label: secretLabel(s), Severity: text.Visible(string(s.Severity)), Stops: v.trailStops(s)}
}

func percent(fraction float64) string { return strconv.FormatFloat(100*fraction, 'f', 2, 64) + "%" }

func longDate(date string) string {
	day, err := time.Parse(time.DateOnly, date)
	if err != nil {
		return text.Visible(date)
	}
	return day.Format("Monday, 2 January 2006")
}
