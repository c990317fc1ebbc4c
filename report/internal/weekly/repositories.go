package weekly

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"agy-audit/internal/cleanup"
	"agy-audit/internal/text"
	"agy-audit/policies/finding"
	"agy-audit/report/internal/view"
)

// repositoryRow is one repository's line in the list of them.
type repositoryRow struct {
	cleanup.Repository
	HasFindings bool
	Figures     []figure
}

// figure is a cell of a table that sorts by a number. One that is not known has the value -1.
type figure struct {
	Label string
	Value int
	// suffix follows the number.
	suffix string
}

func (f figure) Text() string {
	if f.Value < 0 {
		return "-"
	}
	return text.Number(f.Value) + f.suffix
}

// SortKey is empty for what is not known, which the page puts last in either order.
func (f figure) SortKey() string {
	if f.Value < 0 {
		return ""
	}
	return strconv.Itoa(f.Value)
}

// Date is the day of its audit, in a report whose parts have dates of their own.
func (r repositoryRow) Date() string {
	if r.Coverage == nil {
		return ""
	}
	return r.Coverage.Date
}

func (r repositoryRow) DateKey() string { return strings.ReplaceAll(r.Date(), "-", "") }

func (r repositoryRow) IsOld() bool { return r.Coverage != nil && r.Coverage.Old }

// Dated says whether saved reports were merged, so that each repository has a date.
func (v summary) Dated() bool {
	return slices.ContainsFunc(v.Coverages(), func(c *cleanup.Coverage) bool { return c.Date != "" })
}

// RepositoryRows gives first those with pushed secrets, then those with most secrets or errors, and last those not audited.
func (v summary) RepositoryRows() []repositoryRow {
	type tally struct {
		repository string
		severity   finding.Severity
	}
	counts, fullest := map[tally]int{}, map[string]int{}
	for _, f := range v.Findings {
		counts[tally{f.Repository, f.Severity}]++
	}
	for _, c := range v.Contexts {
		fullest[c.Repository] = max(fullest[c.Repository], c.Percent())
	}
	rows := view.Map(v.Repositories, func(repo cleanup.Repository) repositoryRow {
		count := func(severity finding.Severity) int { return counts[tally{repo.Name, severity}] }
		values, pushed := [...]int{-1, -1, -1, -1, -1, -1}, ""
		if repo.Coverage != nil {
			values = [...]int{repo.Secrets, count(finding.Error), count(finding.Warning), count(finding.Note), repo.Coverage.Files, cmp.Or(fullest[repo.Name], -1)}
		}
		if repo.Pushed > 0 {
			pushed = " (" + text.Number(repo.Pushed) + " pushed)"
		}
		return repositoryRow{repo, values[1]+values[2]+values[3] > 0, []figure{
			{"Secrets", values[0], pushed}, {"Errors", values[1], ""}, {"Warnings", values[2], ""},
			{"Notes", values[3], ""}, {"Files", values[4], ""}, {"Budget", values[5], "%"},
		}}
	})
	slices.SortStableFunc(rows, func(a, b repositoryRow) int {
		return cmp.Or(b.Pushed-a.Pushed, slices.CompareFunc(b.Figures, a.Figures, func(x, y figure) int { return cmp.Compare(x.Value, y.Value) }))
	})
	return rows
}
