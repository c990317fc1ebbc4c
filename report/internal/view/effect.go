package view

import (
	"fmt"
	"slices"
	"strings"

	"agy-audit/internal/change"
	"agy-audit/internal/text"
	"agy-audit/policies/finding"
)

// Effect is one thing that a change does, with its particulars.
type Effect struct {
	Heading Cell
	Items   []string
}

// EffectTitle heads the effects.
func (s Scan) EffectTitle() string { return "Since " + s.Comparison.Base + ", this change:" }

// Effects say what a change does to the agents, and then to the findings. There is always one, if there is a comparison.
func (s Scan) Effects() (effects []Effect) {
	c := s.Comparison
	if c == nil {
		return nil
	}
	if effects = s.loadingEffects(); len(effects) == 0 {
		effects = append(effects, Effect{Heading: Plain.Cell("Leaves what loads, and the tokens a turn, as they were.")})
	}
	if n := len(c.Commands); n > 0 {
		effects = append(effects, s.effect(Caution, "Lets "+text.Count(n, "new command")+" run without being asked:", Map(c.Commands, func(run change.Command) string {
			return run.Kind + " " + run.Name + " in " + PathLine(run.Place) + ": " + run.Command
		})))
	}
	if n := len(c.Fixed); n > 0 {
		effects = append(effects, s.effect(Good, "Fixes "+text.Count(n, "finding")+":", Map(c.Fixed, func(f finding.Finding) string {
			return f.Policy + " in " + PathLine(f.Place)
		})))
	}
	return effects
}

// Loosenings say what a change does to the check itself. Nothing in them is folded, as that would hide it again.
func (s Scan) Loosenings() (effects []Effect) {
	c := s.Comparison
	if c != nil && len(c.Loosened) > 0 {
		effects = append(effects, Effect{Caution.Cell("Loosens or alters the check itself:"), c.Loosened})
	}
	if c != nil && len(c.Silenced) > 0 {
		effects = append(effects, Effect{
			Bad.Cell("Silences " + text.List(BySeverity(c.Silenced)) + " that the base's settings would give:"),
			Map(c.Silenced, func(f finding.Finding) string { return f.Policy + " in " + PathLine(f.Place) + ": " + f.Message }),
		})
	}
	return effects
}

const foldedItems = 10

func (s Scan) effect(tone Tone, heading string, items []string) Effect {
	items, rest := Fold(items, foldedItems, s.Verbose)
	if rest > 0 {
		items = append(slices.Clip(items), MoreListed(rest))
	}
	return Effect{tone.Cell(heading), items}
}

// loadingEffects tells once of the agents that fare alike, and not of a folder that only follows the one above it.
func (s Scan) loadingEffects() []Effect {
	own := slices.DeleteFunc(slices.Clone(s.Comparison.Contexts), func(c change.Context) bool { return c.Inherited })
	groups, rest := Fold(GroupBy(own, func(c change.Context) string {
		c.Agent, c.AgentName = "", ""
		return fmt.Sprintf("%#v", c)
	}), foldedItems, s.Verbose)
	effects := Map(groups, func(group []change.Context) Effect {
		c := group[0]
		who := text.List(Map(group, func(c change.Context) string { return c.AgentName }))
		if c.Folder != "." {
			who += " in " + c.Folder
		}
		items := slices.Concat(
			s.listed("Starts loading", c.Started), s.listed("Stops loading", c.Stopped),
			s.listed("Now loads on demand", c.Offered), s.listed("No longer loads on demand", c.Withdrawn))
		if c.ListingTokens != c.ListingTokensBefore {
			items = append(items, "The list of skills, besides: "+tokenMove(c.ListingTokensBefore, c.ListingTokens))
		}
		return Effect{Plain.Cell(tokenSentence(who, c)), items}
	})
	if rest > 0 {
		effects = append(effects, Effect{Heading: Faint.Cell("Changes " + text.Count(rest, "more context") + ", which --verbose lists.")})
	}
	return effects
}

func tokenSentence(who string, c change.Context) string {
	switch growth := c.Tokens - c.TokensBefore; {
	case growth > 0:
		return "Adds " + text.Count(growth, "token") + " a turn for " + who + ": " + tokenMove(c.TokensBefore, c.Tokens)
	case growth < 0:
		return "Removes " + text.Count(-growth, "token") + " a turn for " + who + ": " + tokenMove(c.TokensBefore, c.Tokens)
	}
	return "Keeps the tokens a turn for " + who + " at " + text.Number(c.Tokens)
}

func tokenMove(before, after int) string { return text.Number(before) + " → " + text.Number(after) }

func (s Scan) listed(label string, paths []string) []string {
	if len(paths) == 0 {
		return nil
	}
	paths, rest := Fold(paths, foldedItems, s.Verbose)
	if rest > 0 {
		return []string{label + ": " + strings.Join(paths, ", ") + " " + MoreListed(rest)}
	}
	return []string{label + ": " + strings.Join(paths, ", ")}
}
