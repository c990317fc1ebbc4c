package view

import (
	"slices"
	"strconv"
	"strings"

	"agy-audit/internal/estimate"
	"agy-audit/internal/text"
	"agy-audit/scanner/facts"
)

// NoProposal is the verdict of a review that found none.
const NoProposal = "No proposal found, so nothing was checked."

// Proposal is the one under review, or nil.
func (s Scan) Proposal() *facts.Proposal {
	if i := slices.IndexFunc(s.Inventory.Proposals, func(p facts.Proposal) bool { return p.Reviewed }); i >= 0 {
		return &s.Inventory.Proposals[i]
	}
	return nil
}

// ReviewVerdict is the last sentence of a review. It is Good only when every target was judged and nothing was found.
func (s Scan) ReviewVerdict() Cell {
	proposal := s.Proposal()
	if proposal == nil {
		return Caution.Cell(NoProposal)
	}
	sum, states := s.Summary(), map[facts.TargetState]int{}
	for _, target := range proposal.Targets {
		states[target.State]++
	}
	sentences, tone := []string{"No findings."}, Good
	if found := BySeverity(s.Outcome.Active); len(found) > 0 {
		sentences, tone = []string{strings.Join(found, ", ") + "."}, SeverityTone(s.Outcome.Active[0].Severity)
	}
	if hidden := len(s.Outcome.Hidden); hidden > 0 {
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
	if tone == Good && (unjudged > 0 || len(proposal.Targets) == 0) {
		tone = Caution
	}
	return tone.Cell(strings.Join(sentences, " "))
}

// Provenance says when a proposal was written, and where it was judged.
func Provenance(proposal *facts.Proposal) string {
	when := "in the last 24 hours"
	if proposal.AgeDays > 0 {
		when = text.Count(proposal.AgeDays, "day") + " ago"
	}
	if proposal.Workspace == "" {
		return "Written " + when + "."
	}
	return "Written " + when + ". Judged in the project " + proposal.Workspace + "."
}

// Growth is the change in a target's size.
func Growth(target facts.Target) string {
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

// FateOnceApplied says how the agent would load a target.
func FateOnceApplied(target facts.Target) Cell {
	effect := target.Effect
	switch {
	case target.State == facts.TargetApplied:
		return Faint.Cell("already holds the text")
	case target.State == facts.TargetNoText:
		return Caution.Cell("not judged: no text for it was found")
	case effect == nil:
		return Caution.Cell("not judged: " + target.Why)
	case effect.Obstacle != nil:
		return Bad.Cell(activationWords[effect.Activation] + ": " + effect.Obstacle.Detail)
	case effect.Undescribed:
		return Bad.Cell("may never load: it has no description")
	case slices.Contains(effect.Demoted, target.Path):
		return Bad.Cell("demoted: over the budget")
	case effect.Cut != nil:
		return Bad.Cell("cut at line " + strconv.Itoa(effect.Cut.Line))
	case target.Global:
		return Good.Cell(activationWords[effect.Activation] + ", in every project")
	}
	return Good.Cell(activationWords[effect.Activation])
}

// ProposedLoad is one agent's always-on text with all the changes made.
type ProposedLoad struct {
	facts.Load
	agent      string
	addedBytes int
}

// Budgets has one load for each agent that a proposal touches.
func Budgets(proposal *facts.Proposal) []ProposedLoad {
	judged := slices.DeleteFunc(slices.Clone(proposal.Targets), func(t facts.Target) bool { return t.Effect == nil })
	return Map(GroupBy(judged, func(t facts.Target) string { return t.Effect.AgentName }), func(targets []facts.Target) ProposedLoad {
		load := ProposedLoad{Load: targets[0].Effect.Before, agent: targets[0].Effect.AgentName}
		for _, target := range targets {
			load.addedBytes += target.Effect.After.Bytes - target.Effect.Before.Bytes
		}
		load.Bytes += load.addedBytes
		return load
	})
}

func (l ProposedLoad) tokens(bytes int) int { return estimate.Tokens(bytes, l.BytesPerToken) }

// Sentence says what the proposal adds to every turn.
func (l ProposedLoad) Sentence() string {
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
