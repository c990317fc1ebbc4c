package weekly

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"agy-audit/internal/cleanup"
	"agy-audit/internal/text"
	"agy-audit/report/internal/view"
)

// The charts are placed in fractions of their width and height, so that they
// fill any screen while their text keeps its size.

// chartedFiles is how many files of a context get a colour of their own.
const chartedFiles = 6

// tick is a labelled point on an axis.
type tick struct {
	At    float64
	Label string
}

var levelClasses = map[view.Tone]string{view.Bad: "over", view.Caution: "near", view.Good: "within"}

type budgetChart struct {
	budgetFiles
	Name, Use, Level string
	// Limit is where the room ends, or 0 if no limit is known.
	Limit  float64
	Slices []budgetSlice
}

type budgetSlice struct {
	cleanup.ContextFile
	At, Width float64
	Class     string
}

// budgetCharts draws each context against its limit, and those that have none against the largest.
func (v summary) budgetCharts(contexts []cleanup.Context) []budgetChart {
	const thinnest = 0.003 // so that every file shows
	largest := 0
	for _, c := range contexts {
		largest = max(largest, c.Tokens, c.LimitTokens)
	}
	return view.Map(contexts, func(c cleanup.Context) budgetChart {
		scale := max(c.Tokens, cmp.Or(c.LimitTokens, largest))
		chart := budgetChart{
			budgetFiles: sortFiles(c, chartedFiles), Name: v.contextName(c.Repository, c.Agent, c.Folder), Use: budgetUse(c),
			Level: levelClasses[view.BudgetTone(c.Percent())], Limit: share(c.LimitTokens, scale),
		}
		at := 0.0
		for i, file := range chart.Shown() {
			slice := budgetSlice{file, at, min(max(share(file.Tokens, scale), thinnest), 1-at), "s" + strconv.Itoa(i)}
			if isLost(file) {
				slice.Class = "lost"
			}
			chart.Slices, at = append(chart.Slices, slice), at+slice.Width
		}
		return chart
	})
}

type scatter struct {
	Ages, Sizes []tick
	dots        []dot
	// LeftOut counts the conversations that have no age or no size.
	LeftOut int
}

type dot struct {
	x, y         float64
	class, label string
	// beneath counts the further conversations that it stands for.
	beneath int
}

// Of more conversations than singleDots, those in one cell of this grid share a dot: thousands would slow the page.
const (
	singleDots            = 1000
	plotColumns, plotRows = 80, 35
)

// Scatter places the conversations by age and size, both on log scales.
func (p *page) Scatter() scatter {
	drawn := slices.DeleteFunc(slices.Clone(p.rows), func(c conversationRow) bool { return c.AgeDays == nil || c.Bytes <= 0 })
	oldest, least, most := 365, 4.0, 6.0 // a year, and from 10 kB to 1 MB, unless the data need more
	for _, c := range drawn {
		size := math.Log10(float64(c.Bytes))
		oldest, least, most = max(oldest, *c.AgeDays), min(least, math.Floor(size)), max(most, math.Ceil(size))
	}
	x := func(days int) float64 { return share(math.Log1p(float64(max(days, 0))), math.Log1p(float64(oldest))) }
	y := func(power float64) float64 { return 1 - share(power-least, most-least) }

	plot := scatter{LeftOut: len(p.rows) - len(drawn)}
	for _, days := range []int{0, 1, 7, 30, 90, 365} {
		plot.Ages = append(plot.Ages, tick{x(days), strconv.Itoa(days)})
	}
	for power := least; power <= most; power++ {
		plot.Sizes = append(plot.Sizes, tick{y(power), strings.Replace(text.Size(int64(math.Pow(10, power))), ".0", "", 1)})
	}
	spots := map[dot]int{}
	for _, c := range drawn {
		d := dot{x: x(*c.AgeDays), y: y(math.Log10(float64(c.Bytes))), class: c.Class()}
		spot := dot{x: math.Round(d.x * plotColumns), y: math.Round(d.y * plotRows), class: d.class}
		if i, taken := spots[spot]; taken && len(drawn) > singleDots {
			plot.dots[i].beneath++
			continue
		}
		d.label = fmt.Sprintf("%s: %s, idle for %s", c.Name(), text.Size(c.Bytes), text.Count(*c.AgeDays, "day"))
		spots[spot], plot.dots = len(plot.dots), append(plot.dots, d)
	}
	// The few that must stay are drawn last, so that the crowd does not cover them.
	slices.SortStableFunc(plot.dots, func(a, b dot) int { return cmp.Compare(b.class, a.class) })
	return plot
}
