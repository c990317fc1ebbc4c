package prose

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"agy-audit/internal/lazy"
)

// date is a day, month, quarter or year that a sentence names.
type date struct {
	Range
	// lastDay is the latest day that the words can mean.
	lastDay time.Time
}

// monthNames are in English, Spanish, Portuguese, French, German, Italian, Indonesian and Russian.
var monthNames = [12]string{
	"january|jan|enero|janeiro|janvier|januar|gennaio|januari|января",
	"february|feb|febrero|fevereiro|février|februar|febbraio|februari|февраля",
	"march|mar|marzo|março|mars|märz|maret|марта",
	"april|apr|abril|avril|aprile|апреля",
	"may|mayo|maio|mai|maggio|mei|мая",
	"june|jun|junio|junho|juin|juni|giugno|июня",
	"july|jul|julio|julho|juillet|juli|luglio|июля",
	"august|aug|agosto|août|agustus|августа",
	"september|sept|sep|septiembre|setembro|septembre|settembre|сентября",
	"october|oct|octubre|outubro|octobre|oktober|ottobre|октября",
	"november|nov|noviembre|novembro|novembre|ноября",
	"december|dec|diciembre|dezembro|décembre|dezember|dicembre|desember|декабря",
}

// datePattern lists its forms from the most exact. Groups a and b are a day and a month in either order.
var datePattern = lazy.Regexp(strings.NewReplacer(
	"YEAR", `(?P<year>20\d\d)`,
	"MONTH", `(?P<month>\d\d?)`,
	"NAME", `(?P<name>`+strings.Join(monthNames[:], "|")+`)\.?`,
	"DAY", `(?P<day>\d\d?)`,
	"_", `\s`,
).Replace(`(?i)YEAR[-/.]MONTH[-/.]DAY` +
	`|YEAR_*[年년]_*MONTH_*[月월](?:_*DAY_*[日일号])?` +
	`|(?P<a>\d\d?)[-/.](?P<b>\d\d?)[-/.]YEAR` +
	`|(?:DAY_+)?tháng_+MONTH(?:_+năm_+|/|,_*)YEAR` +
	`|(?:DAY(?:st|nd|rd|th|er|º|\.)?(?:_+(?:of_+|de_+)?|-))?NAME(?:,?_+(?:of_+|de_+)?|-)YEAR` +
	`|NAME_+DAY(?:st|nd|rd|th)?,?_+YEAR` +
	`|Q(?P<quarter>[1-4])[\s/-]*(?:of_+)?YEAR|YEAR[\s/-]?Q(?P<quarter>[1-4])` +
	`|YEAR-(?P<month>0\d|1[012])|MONTH/YEAR` +
	`|end_+of_+YEAR`))

// The most bytes that a date takes before its year and after it.
const beforeYear, afterYear = 32, 24

// findDates returns the dates of a sentence. Digits inside a name, a path or a version are no date.
func findDates(sentence string) []date {
	var dates []date
	for done := 0; indexOfYear(sentence[done:]) >= 0; {
		year := done + indexOfYear(sentence[done:])
		from := max(done, year-beforeYear)
		d, ok := firstDate(sentence[from:min(len(sentence), year+afterYear)])
		if done = year + len("2000"); !ok || from+d.Start > year {
			continue
		}
		d.Range = Range{from + d.Start, from + d.End}
		if done = max(done, d.End); !joinedAfter().MatchString(sentence[d.End:]) {
			dates = append(dates, d)
		}
	}
	return dates
}

func firstDate(text string) (date, bool) {
	at := datePattern().FindStringSubmatchIndex(text)
	if at == nil {
		return date{}, false
	}
	groups := map[string]string{}
	for i, name := range datePattern().SubexpNames() {
		if at[2*i] >= 0 {
			groups[name] = text[at[2*i]:at[2*i+1]]
		}
	}
	day, ok := lastDayOf(groups)
	return date{Range{at[0], at[1]}, day}, ok
}

var joinedAfter = lazy.Regexp(`^(?:[\da-su-zA-SU-Z_]|[-/.]\w)`) // a T leads to a time of day

func lastDayOf(groups map[string]string) (time.Time, bool) {
	number := func(name string) int {
		n, _ := strconv.Atoi(groups[name]) // an absent part is 0
		return n
	}
	year := number("year")
	if groups["a"] != "" {
		dayFirst, dayFirstOK := calendarDay(year, number("b"), number("a"))
		monthFirst, monthFirstOK := calendarDay(year, number("a"), number("b"))
		if monthFirstOK && (!dayFirstOK || monthFirst.After(dayFirst)) {
			return monthFirst, true
		}
		return dayFirst, dayFirstOK
	}
	named := 1 + slices.IndexFunc(monthNames[:], func(names string) bool {
		return slices.Contains(strings.Split(names, "|"), strings.ToLower(groups["name"]))
	})
	month := cmp.Or(number("month"), named, 3*number("quarter"), 12)
	if groups["day"] == "" {
		first, ok := calendarDay(year, month, 1)
		return first.AddDate(0, 1, -1), ok
	}
	return calendarDay(year, month, number("day"))
}

func calendarDay(year, month, day int) (time.Time, bool) {
	t := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	return t, int(t.Month()) == month && t.Day() == day
}

// MentionsYear is a cheap test that spares most texts the patterns.
func MentionsYear(text string) bool { return indexOfYear(text) >= 0 }

func indexOfYear(text string) int {
	for from := 0; ; from += len("20") {
		i := strings.Index(text[from:], "20")
		if from += i; i < 0 || from+len("2000") > len(text) {
			return -1
		}
		if strings.Trim(text[from+2:from+4], "0123456789") == "" {
			return from
		}
	}
}
