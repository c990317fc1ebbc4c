package view

import (
	"path"
	"slices"
	"strings"

	"agy-audit/internal/loosening"
	"agy-audit/internal/text"
	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

// Verdict is the last sentence of a scan. It is Good only for a scan that
// read something, read all of it and found nothing.
func (s Scan) Verdict() Cell {
	sum := s.Summary()
	found := BySeverity(s.Outcome.Active)
	sentence, tone := strings.Join(found, ", "), Good
	switch {
	case len(found) > 0:
		sentence, tone = sentence+" in "+s.whatWasRead(sum)+".", SeverityTone(s.Outcome.Active[0].Severity)
	case s.ReadNothing():
		sentence, tone = s.nothingFound()+", so nothing was checked.", Caution
	case sum.InBase > 0:
		sentence = "No new findings in " + s.whatWasRead(sum) + "."
	case len(s.Outcome.Hidden) > 0:
		sentence = "No active findings in " + s.whatWasRead(sum) + "."
	default:
		sentence = "No findings in " + s.whatWasRead(sum) + "."
	}
	if sum.Gaps > 0 {
		sentence += " " + text.Count(sum.Gaps, "file") + " could not be read in full."
	}
	if tone == Good && (sum.Gaps > 0 || s.emptyWorkspace()) {
		tone = Caution
	}
	return tone.Cell(sentence)
}

func (s Scan) whatWasRead(sum Summary) string {
	var read []string
	if s.scanned(facts.ScopeWorkspace) || s.scanned(facts.ScopeGlobal) || sum.Files > 0 {
		read = append(read, text.Count(sum.Files, "file"))
	}
	if s.scanned(facts.ScopeHistory) && s.Inventory.Only == "" {
		read = append(read, text.Count(sum.Conversations, "conversation"))
	}
	return text.List(read)
}

func (s Scan) scanned(scope facts.Scope) bool {
	return slices.Contains(s.Inventory.Scopes, scope)
}

// ReadNothing reports whether the scan had nothing to judge.
func (s Scan) ReadNothing() bool {
	totals := s.Inventory.HistoryTotals
	return !slices.ContainsFunc(s.Inventory.Files, s.isAgentFile) && (totals == nil || totals.Read+totals.Files == 0)
}

// isAgentFile reports whether a file gave the scan something to judge. Nearly every home has
// settings, so those count only if they run or allow something.
func (s Scan) isAgentFile(file facts.File) bool {
	if s.Inventory.Only != "" {
		return s.isNamed(file.Path)
	}
	if file.Kind == facts.KindSettings {
		return file.Scope == facts.ScopeWorkspace && slices.ContainsFunc(s.Inventory.ConfigFiles, func(c facts.ConfigFile) bool { return c.Path == file.Path }) ||
			slices.ContainsFunc(s.Inventory.AutoRuns, func(run facts.AutoRun) bool { return run.Path == file.Path }) ||
			slices.ContainsFunc(s.Inventory.Permissions, func(rule facts.Permission) bool { return rule.Path == file.Path })
	}
	return file.Kind != facts.KindFolder && file.Kind != facts.KindResource
}

func (s Scan) emptyWorkspace() bool {
	return s.Inventory.Workspace != nil && s.Inventory.Only == "" && !slices.ContainsFunc(s.Inventory.Files, func(f facts.File) bool {
		return f.Scope == facts.ScopeWorkspace && s.isAgentFile(f)
	})
}

func (s Scan) nothingFound() string {
	var places []string
	if s.Inventory.Workspace != nil {
		places = append(places, s.workspaceName())
	}
	if s.scanned(facts.ScopeGlobal) {
		places = append(places, "the home folder")
	}
	switch {
	case s.Inventory.Only != "":
		return `"` + s.Inventory.Only + `" was not read`
	case len(places) > 0:
		return "No agent files found in " + strings.Join(places, " or ")
	case len(s.Inventory.Gaps) > 0:
		return "No readable conversations found"
	default:
		return "No conversations found"
	}
}

func (s Scan) workspaceName() string {
	return `"` + path.Join(s.Inventory.Workspace.Name, s.Inventory.Workspace.Start) + `"`
}

// Remarks are the sentences before the verdict: what was left out or hidden, and what to do next.
func (s Scan) Remarks() []string {
	sum := s.Summary()
	var remarks []string
	switch {
	case s.ReadNothing() && len(s.Outcome.Active) > 0:
		remarks = append(remarks, s.nothingFound()+".")
	case s.emptyWorkspace() && !s.ReadNothing():
		remarks = append(remarks, "No agent files found in "+s.workspaceName()+"; all that was read is in the home folder.")
	}
	if totals := s.Inventory.HistoryTotals; totals != nil {
		left := labelled(tally{totals.Elsewhere, "from elsewhere"}, tally{totals.Older, "older"}, tally{totals.Excluded, "excluded"})
		if left != "" {
			remarks = append(remarks, "Conversations left out as asked: "+left+".")
		}
	}
	hidden := labelled(tally{sum.InBase, "already there"}, tally{sum.Baselined, "in the baseline"}, tally{sum.Waived, "waived"}, tally{sum.Dismissed, "dismissed"})
	switch {
	case hidden != "" && s.ShowHidden:
		remarks = append(remarks, "Hidden: "+hidden+".")
	case hidden != "":
		remarks = append(remarks, "Hidden: "+hidden+". --show-hidden lists them.")
	}
	if sum.StaleBaseline > 0 {
		remarks = append(remarks, "The baseline has "+text.Count(sum.StaleBaseline, "stale entry")+`, which "agy-audit baseline" drops.`)
	}
	if sum.Fixable > 0 {
		remarks = append(remarks, text.Count(sum.Fixable, "finding")+` can be fixed for you: "agy-audit fix" shows how.`)
	}
	remarks = append(remarks, s.Silenced()...)
	return remarks
}

// Silenced says which policies the settings switch off or lower, and how many files they exclude.
func (s Scan) Silenced() []string {
	return loosening.Sentences(s.Outcome.Loosened, s.Inventory.ExcludedFiles)
}

// tally is a number of something. One of zero goes unsaid.
type tally struct {
	n    int
	what string
}

// labelled words the tallies as "2 waived, 1 dismissed".
func labelled(tallies ...tally) string {
	var parts []string
	for _, t := range tallies {
		if t.n > 0 {
			parts = append(parts, text.Number(t.n)+" "+t.what)
		}
	}
	return strings.Join(parts, ", ")
}

// BySeverity counts findings as "2 errors" and so on, the worst first.
func BySeverity(findings []finding.Finding) (parts []string) {
	counts := map[finding.Severity]int{}
	for _, f := range findings {
		counts[f.Severity]++
	}
	for _, severity := range finding.Severities() {
		if n := counts[severity]; n > 0 {
			parts = append(parts, text.Count(n, string(severity)))
		}
	}
	return parts
}
