package weekly

import (
	"cmp"
	"slices"

	"agy-audit/internal/cleanup"
	"agy-audit/internal/text"
	"agy-audit/policies/finding"
)

// repositoryRow is one repository's line in the list of them.
type repositoryRow struct {
	cleanup.Repository
	Figures []figure
}

func (r repositoryRow) HasFindings() bool {
	return slices.ContainsFunc(r.Figures[:len(finding.Severities())], func(f figure) bool { return f.Value > 0 })
}

// figure is a number in a table. One that is not known has the value -1.
type figure struct {
	Label string
	Value int
	unit  string
}

func (f figure) Text() string {
	if f.Value < 0 {
		return "-"
	}
	return text.Number(f.Value) + f.unit
}

// RepositoryRows gives the repositories with the most errors first, then those that were not audited.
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
	rows := make([]repositoryRow, len(v.Repositories))
	for i, repo := range v.Repositories {
		values := [...]int{-1, -1, -1, -1, -1}
		if repo.Coverage != nil {
			count := func(severity finding.Severity) int { return counts[tally{repo.Name, severity}] }
			values = [...]int{count(finding.Error), count(finding.Warning), count(finding.Note), repo.Coverage.Files, cmp.Or(fullest[repo.Name], -1)}
		}
		rows[i] = repositoryRow{repo, []figure{
			{"Errors", values[0], ""}, {"Warnings", values[1], ""}, {"Notes", values[2], ""}, {"Files", values[3], ""}, {"Fullest budget", values[4], "%"},
		}}
	}
	slices.SortStableFunc(rows, func(a, b repositoryRow) int {
		return slices.CompareFunc(b.Figures, a.Figures, func(x, y figure) int { return cmp.Compare(x.Value, y.Value) })
	})
	return rows
}
