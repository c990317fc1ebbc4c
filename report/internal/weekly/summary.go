// Package weekly writes the cleanup report, for a terminal, as Markdown and as a page.
package weekly

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"agy-audit/internal/cleanup"
	"agy-audit/internal/text"
	"agy-audit/policies/finding"
	"agy-audit/report/internal/view"
	"agy-audit/scanner/facts"
)

// summary words a cleanup report, so that its formats say the same.
// What it returns is plain text, which each format must still make safe.
type summary struct {
	*cleanup.Report
	// Listed are the findings other than those that conversations show as marks.
	Listed []cleanup.Finding
	// conversations point into the report, so that grouping and sorting thousands copies little.
	conversations []conversationRow
	// fromDir, if set, rewrites the repository's paths for a reader in one of its folders.
	fromDir func(string) string
	// oldDates holds the date of each repository whose audit is old.
	oldDates map[string]string
}

func summarize(r *cleanup.Report) summary {
	r = r.Updated()
	v := summary{Report: r, Listed: withoutMarks(r.Findings), conversations: rowsOf(r.Conversations), oldDates: map[string]string{}}
	for _, repo := range r.Repositories {
		if repo.Coverage != nil && repo.Coverage.Old {
			v.oldDates[repo.Name] = repo.Coverage.Date
		}
	}
	return v
}

func withoutMarks(findings []cleanup.Finding) (listed []cleanup.Finding) {
	for _, f := range findings {
		if !f.AboutConversation() {
			listed = append(listed, f)
		}
	}
	return listed
}

func plainFindings(findings []cleanup.Finding) []finding.Finding {
	return view.Map(findings, func(f cleanup.Finding) finding.Finding { return f.Finding })
}

// Several says whether places need their repository's name.
func (v summary) Several() bool { return len(v.Repositories) > 1 }

func (v summary) Subject() string {
	switch len(v.Repositories) {
	case 0:
		return "Home folder"
	case 1:
		return v.Repositories[0].Name
	}
	return text.Count(len(v.Repositories), "repository")
}

func (v summary) Title() string {
	if first := v.FirstDate(); first != v.Date {
		return v.Subject() + ": cleanup report, " + first + " to " + v.Date
	}
	return v.Subject() + ": cleanup report, " + v.Date
}

// FirstDate is the day of the oldest audit in the report.
func (v summary) FirstDate() string {
	first := v.Date
	for _, coverage := range v.Coverages() {
		first = min(first, cmp.Or(coverage.Date, first))
	}
	return first
}

// OldParts warns of the merged parts that may no longer be true, or is empty.
func (v summary) OldParts() string {
	const named = 3
	var parts []string
	if v.Home != nil && v.Home.Old {
		parts = append(parts, "the home folder ("+v.Home.Date+")")
	}
	for _, repo := range v.Repositories {
		if date, old := v.oldDates[repo.Name]; old {
			parts = append(parts, repo.Name+" ("+date+")")
		}
	}
	if len(parts) == 0 {
		return ""
	}
	parts, rest := view.Fold(parts, named, false)
	if rest > 0 {
		parts = append(parts, text.Count(rest, "other"))
	}
	return "Old by over a week, and so perhaps no longer true: " + text.List(parts) + "."
}

func (v summary) agentName(id string) string { return cmp.Or(v.Agents[id], id) }

// Where names a place in full.
func (v summary) Where(repository string, place finding.Place) string {
	if v.fromDir != nil {
		place.Path = v.fromDir(place.Path)
	}
	where := view.PlaceWords(place)
	if !place.InRepo() {
		return where
	}
	return v.within(repository, where)
}

func (v summary) within(repository, words string) string {
	if repository == "" || !v.Several() {
		return words
	}
	if date, old := v.oldDates[repository]; old {
		repository += " (as of " + date + ")"
	}
	return repository + ": " + words
}

func (v summary) fileCount() (files int) {
	for _, coverage := range v.Coverages() {
		files += coverage.Files
	}
	return files
}

func (v summary) nothingFound() bool {
	return v.fileCount()+len(v.Conversations)+len(v.Findings) == 0
}

// Tally says what was found, and in how much.
func (v summary) Tally() string {
	if v.nothingFound() {
		return "No agent files or conversations were found."
	}
	var read []string
	if files := v.fileCount(); files > 0 || len(v.Conversations) == 0 {
		read = append(read, text.Count(files, "file"))
	}
	if len(v.Conversations) > 0 {
		read = append(read, fmt.Sprintf("%s (%s)", text.Count(len(v.Conversations), "conversation"), text.Size(groupOf("", v.conversations).Bytes)))
	}
	found := view.BySeverity(plainFindings(v.Listed))
	return cmp.Or(text.List(found), "No faults") + " in " + text.List(read) + "."
}

// Unread warns that the tally is not of everything, or is empty.
func (v summary) Unread() string {
	var sentences []string
	if n := len(v.Gaps); n > 0 {
		sentences = append(sentences, text.Count(n, "file")+" could not be read.")
	}
	if n := len(v.skipped()); n > 0 {
		sentences = append(sentences, text.Count(n, "project")+" could not be audited.")
	}
	return strings.Join(sentences, " ")
}

// CommandsNote says what a reader must know before running one.
func (v summary) CommandsNote() string {
	const note = "The commands fix, move, redact and clean only show their plan, until you add --write."
	if slices.ContainsFunc(v.Repositories, func(r cleanup.Repository) bool { return r.Path == "" }) {
		return note + " Run those of a repository in a checkout of it."
	}
	return note
}

func (v summary) NothingToDo() string {
	switch {
	case v.nothingFound():
		return "There was nothing to audit. Run the report in a project that has agent files."
	case v.Unread() != "":
		return "Nothing needs doing in what could be read."
	}
	return "Nothing needs doing."
}

func (v summary) skipped() (sentences []string) {
	for _, repo := range v.Repositories {
		if repo.Problem != "" {
			sentences = append(sentences, cmp.Or(repo.Path, repo.Name)+" was not audited: "+withFullStop(repo.Problem))
		}
	}
	return sentences
}

func withFullStop(words string) string {
	if strings.HasSuffix(words, ".") || strings.HasSuffix(words, "?") {
		return words
	}
	return words + "."
}

// Limits are sentences on all that narrows the report, other than its gaps.
func (v summary) Limits() []string {
	sentences := v.skipped()
	hidden := 0
	for _, coverage := range v.Coverages() {
		hidden += len(coverage.Hidden)
	}
	if hidden > 0 {
		sentences = append(sentences, "Baselines, waivers and dismissals hide "+text.Count(hidden, "finding")+".")
	}
	if v.Home == nil || !slices.Contains(v.Home.Scopes, facts.ScopeHistory) {
		sentences = append(sentences, "Conversations were not read.")
	} else if n := v.Home.ConversationsLeftOut; n > 0 {
		sentences = append(sentences, "The settings left out "+text.Count(n, "conversation")+".")
	}
	for _, notices := range view.GroupBy(v.Notices, func(n cleanup.Notice) string { return n.Message }) {
		if len(notices) > 1 {
			sentences = append(sentences, fmt.Sprintf("%s This holds for %s.", notices[0].Message, text.Count(len(notices), "repository")))
		} else {
			sentences = append(sentences, v.within(notices[0].Repository, notices[0].Message))
		}
	}
	return sentences
}

// gapList is the gaps that share a reason.
type gapList struct {
	Title string
	Paths []string
}

func (v summary) GapLists() []gapList {
	var lists []gapList
	for _, gaps := range view.GroupBy(v.Gaps, func(g cleanup.Gap) string { return g.Reason }) {
		list := gapList{Title: fmt.Sprintf("%s not read: %s", text.Count(len(gaps), "file"), gaps[0].Reason)}
		varied := slices.ContainsFunc(gaps, func(g cleanup.Gap) bool { return g.Detail != gaps[0].Detail })
		if !varied && gaps[0].Detail != "" {
			list.Title += " (" + gaps[0].Detail + ")"
		}
		for _, gap := range gaps {
			path := v.within(gap.Repository, gap.Path)
			if varied && gap.Detail != "" {
				path += " (" + gap.Detail + ")"
			}
			list.Paths = append(list.Paths, path)
		}
		lists = append(lists, list)
	}
	return lists
}

// share is part as a fraction of whole, from 0 to 1 whatever a saved report claims.
func share[N int | int64 | float64](part, whole N) float64 {
	if whole <= 0 {
		return 0
	}
	return min(max(float64(part)/float64(whole), 0), 1)
}
