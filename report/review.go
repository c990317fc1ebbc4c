package report

import (
	"cmp"
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"agy-audit/internal/estimate"
	"agy-audit/internal/text"
	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

// Review is a scan of one /learn proposal, ready to be written.
type Review struct{ Scan }

type reviewJSON struct {
	scanJSON
	// Proposal is null when there is none.
	Proposal *facts.Proposal `json:"proposal"`
}

// Write renders the review in one of ScanFormats.
func (r Review) Write(w io.Writer, format string, t Terminal) error {
	switch format {
	case "table":
		return r.writeTable(w, t)
	case "markdown":
		return r.writeMarkdown(w)
	}
	if r.proposal() == nil {
		r.warn(noProposal)
	}
	if format == "json" {
		return writeJSON(w, reviewJSON{r.json(), r.proposal()})
	}
	return r.Scan.Write(w, format, t)
}

const noProposal = "No proposal found, so nothing was checked."

func (r Review) proposal() *facts.Proposal {
	if i := slices.IndexFunc(r.Inventory.Proposals, func(p facts.Proposal) bool { return p.Reviewed }); i >= 0 {
		return &r.Inventory.Proposals[i]
	}
	return nil
}

func (r Review) writeTable(w io.Writer, t Terminal) error {
	s, proposal := newScreen(t), r.proposal()
	if proposal == nil {
		s.paragraph("", yellow, noProposal)
		s.paragraph("", plain, `/learn saves a learning_proposal.md with its conversation. To judge another file, run "agy-audit review FILE".`)
		return s.flush(w)
	}
	s.paragraph("", bold, cmp.Or(proposal.Title, "Proposal"))
	s.line(s.paint(cyan, s.location(finding.Place{Path: proposal.Path})))
	s.paragraph("", dim, provenance(proposal))
	s.blank()
	s.targets(proposal.Targets)
	for _, budget := range budgets(proposal) {
		s.blank()
		s.paragraph("", plain, budget.sentence())
		if budget.LimitBytes > 0 {
			s.line(s.bar(budget.style(), budget.Bytes, budget.LimitBytes, min(s.Width, defaultWidth)-len(" 100%")-1) + " " + budget.share())
		}
	}
	s.blank()
	if r.ShowHidden {
		s.findings(s.byFileName(r.Outcome.Hidden, proposal.Path), r.Verbose)
		s.blank()
	}
	s.findings(s.byFileName(r.Outcome.Active, proposal.Path), r.Verbose)
	s.blank()
	for _, caveat := range r.caveats() {
		s.paragraph("", yellow, caveat)
	}
	verdict, st := r.verdict(proposal)
	s.paragraph("", st, verdict)
	return s.flush(w)
}

// byFileName places findings by the proposal's name alone where its path, which
// heads the review, is too long for the table.
func (s *screen) byFileName(findings []finding.Finding, proposal string) []finding.Finding {
	if text.Width("SEVERITY"+gutter+proposal+":100") <= s.Width {
		return findings
	}
	findings = slices.Clone(findings)
	for i, f := range findings {
		if f.Path == proposal {
			findings[i].Path = path.Join(s.Dir, path.Base(proposal))
		}
	}
	return findings
}

func (s *screen) targets(targets []facts.Target) {
	if len(targets) == 0 {
		return
	}
	rows := make([][]cell, len(targets))
	for i, target := range targets {
		fate, st := fateOnceApplied(target)
		rows[i] = []cell{{s.fromDir(target.Path), cyan}, {growth(target), plain}, {fate, st}}
	}
	s.table([]column{{title: "TARGET", overflow: wrapCell}, {title: "CHANGE", right: true}, {title: "ONCE APPLIED", overflow: wrapCell}}, rows)
}

func (r Review) writeMarkdown(w io.Writer) error {
	proposal, page := r.proposal(), boundedText{limit: summaryFindingBytes}
	verdict, _ := r.verdict(proposal)
	page.add("## agy-audit review\n\n**" + markdownWords(verdict) + "**\n")
	if proposal != nil {
		page.add("\n" + text.MarkdownCode(proposal.Path) + ". " + markdownWords(provenance(proposal)) + "\n")
		heading := "\n| Target | Change | Once applied |\n|---|--:|---|\n"
		for _, target := range proposal.Targets {
			fate, _ := fateOnceApplied(target)
			page.add(fmt.Sprintf("%s| %s | %s | %s |\n", heading, markdownWords(target.Path), growth(target), markdownWords(fate)))
			heading = ""
		}
		for _, budget := range budgets(proposal) {
			page.add("\n" + markdownWords(budget.sentence()) + "\n")
		}
		for _, caveat := range r.caveats() {
			page.add("\n" + markdownWords(caveat) + "\n")
		}
	}
	unshown := r.addMarkdownRuns(&page, "", r.Outcome.Active)
	if r.ShowHidden {
		unshown += r.addMarkdownRuns(&page, "Hidden ", r.Outcome.Hidden)
	}
	if unshown > 0 {
		r.warn("The Markdown report leaves out " + text.Count(unshown, "finding") + ". JSON has them all.")
	}
	_, err := io.WriteString(w, page.String())
	return err
}

// verdict is the last sentence of a review. It is green only when every target was judged and nothing was found.
func (r Review) verdict(proposal *facts.Proposal) (string, style) {
	if proposal == nil {
		return noProposal, yellow
	}
	sum, states := summarize(r.Inventory, r.Outcome), map[facts.TargetState]int{}
	for _, target := range proposal.Targets {
		states[target.State]++
	}
	sentences, st := []string{"No findings."}, green
	if found := counted(tally{sum.Errors, "error"}, tally{sum.Warnings, "warning"}, tally{sum.Notes, "note"}); len(found) > 0 {
		sentences, st = []string{strings.Join(found, ", ") + "."}, severityStyle(r.Outcome.Active[0].Severity)
	}
	if hidden := len(r.Outcome.Hidden); hidden > 0 {
		sentences = append(sentences, text.Count(hidden, "hidden finding")+".")
	}
	unjudged := states[facts.TargetUnknown] + states[facts.TargetNoText]
	switch {
	case len(proposal.Targets) == 0:
		sentences = append(sentences, "No target file could be found in the proposal, so its loading, size and scope were not checked.")
	case unjudged > 0:
		sentences = append(sentences, text.Count(unjudged, "target")+" could not be judged.")
	case states[facts.TargetPending] == 0:
		sentences = append(sentences, "The proposal has already been applied.")
	case sum.Errors+sum.Warnings > 0:
		sentences = append(sentences, "Have the agent revise the proposal before you approve it.")
	default:
		sentences = append(sentences, "As written, the proposal would load and fit.")
	}
	if st == green && (unjudged > 0 || len(proposal.Targets) == 0) {
		st = yellow
	}
	return strings.Join(sentences, " "), st
}

func provenance(proposal *facts.Proposal) string {
	when := "in the last 24 hours"
	if proposal.AgeDays > 0 {
		when = text.Count(proposal.AgeDays, "day") + " ago"
	}
	if proposal.Workspace == "" {
		return "Written " + when + "."
	}
	return "Written " + when + ". Judged in the project " + proposal.Workspace + "."
}

func growth(target facts.Target) string {
	switch {
	case target.Effect == nil:
		return ""
	case target.Effect.Creates:
		return "new, " + text.Size(target.Effect.AddedBytes)
	case target.Effect.AddedBytes < 0:
		return "-" + text.Size(-target.Effect.AddedBytes)
	}
	return "+" + text.Size(target.Effect.AddedBytes)
}

var activationWords = map[facts.Activation]string{
	facts.Always: "always on", facts.OnGlob: "loads with matching files", facts.OnDemand: "loads on demand",
	facts.Manual: "loads when mentioned", facts.MayLoad: "may load", facts.Never: "ignored",
}

func fateOnceApplied(target facts.Target) (string, style) {
	effect := target.Effect
	switch {
	case target.State == facts.TargetApplied:
		return "already holds the text", dim
	case target.State == facts.TargetNoText:
		return "not judged: no text for it was found", yellow
	case effect == nil:
		return "not judged: " + target.Why, yellow
	case effect.Obstacle != nil:
		return activationWords[effect.Activation] + ": " + effect.Obstacle.Detail, red
	case effect.Undescribed:
		return "may never load: it has no description", red
	case slices.Contains(effect.Demoted, target.Path):
		return "demoted: over the budget", red
	case effect.Cut != nil:
		return "cut at line " + strconv.Itoa(effect.Cut.Line), red
	case target.Global:
		return activationWords[effect.Activation] + ", in every project", green
	}
	return activationWords[effect.Activation], green
}

// proposedLoad is one agent's always-on text with all the changes made.
type proposedLoad struct {
	facts.Load
	agent      string
	addedBytes int
}

func budgets(proposal *facts.Proposal) []proposedLoad {
	var loads []proposedLoad
	for _, target := range proposal.Targets {
		effect := target.Effect
		if effect == nil {
			continue
		}
		i := slices.IndexFunc(loads, func(l proposedLoad) bool { return l.agent == effect.AgentName })
		if i < 0 {
			i, loads = len(loads), append(loads, proposedLoad{Load: effect.Before, agent: effect.AgentName})
		}
		added := effect.After.Bytes - effect.Before.Bytes
		loads[i].Bytes, loads[i].addedBytes = loads[i].Bytes+added, loads[i].addedBytes+added
	}
	return loads
}

func (l proposedLoad) tokens(bytes int) int { return estimate.Tokens(bytes, l.BytesPerToken) }

func (l proposedLoad) sentence() string {
	change := "Adds nothing to"
	if l.addedBytes > 0 {
		change = "Adds ~" + text.Count(l.tokens(l.addedBytes), "token") + " to"
	} else if l.addedBytes < 0 {
		change = "Takes ~" + text.Count(l.tokens(-l.addedBytes), "token") + " off"
	}
	total := "~" + text.Number(l.tokens(l.Bytes))
	if l.LimitBytes > 0 {
		total += " of " + text.Number(l.tokens(l.LimitBytes))
	}
	return change + " every turn. " + l.agent + " would load " + total + " tokens."
}

func (l proposedLoad) share() string {
	return strconv.Itoa(estimate.Percent(l.Bytes, l.LimitBytes)) + "%"
}

func (l proposedLoad) style() style {
	if l.Bytes > l.LimitBytes {
		return red
	}
	return green
}
