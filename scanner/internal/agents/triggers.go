package agents

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/markdown"
)

// Antigravity and Windsurf share this form of rule.
var (
	triggers    = []string{"always_on", "model_decision", "glob", "manual"}
	activations = []facts.Activation{facts.Always, facts.OnDemand, facts.OnGlob, facts.Manual}
)

// triggered adds a rule whose frontmatter says when it loads.
func (s *site) triggered(path string) *item {
	it := s.addReadable(path, facts.KindRule, facts.Never)
	if it == nil {
		return nil
	}
	it.Expects.Triggers = triggers
	if it.readsHeader() {
		s.applyTrigger(it)
	}
	s.expand(it, it.doc.BodyStart)
	return it
}

func (s *site) applyTrigger(it *item) {
	value, isSet := it.doc.Frontmatter.Fields["trigger"]
	written := strings.Join(markdown.List(value), ", ")
	known := slices.Index(triggers, it.field("trigger"))
	switch {
	case !isSet && hasKeyInOtherCase(it, "trigger"):
		it.doubt("no-trigger", "its trigger key is not in lower case", "")
	case !isSet:
		it.block("no-trigger", "it has no trigger", "")
	case known < 0 && slices.Contains(triggers, strings.ToLower(it.field("trigger"))):
		it.doubt("unknown-trigger", `its trigger "`+written+`" is not in lower case`, strings.ToLower(written))
	case known < 0:
		it.block("unknown-trigger", `"`+written+`" is not a trigger`, nearestTrigger(written))
	default:
		it.Activation = activations[known]
	}
	it.Expects.Description = it.Activation == facts.OnDemand
	if it.Activation == facts.OnGlob && !s.addGlobs(it, "globs", "glob") {
		it.block("no-globs", "it has no globs", "")
	}
}

func hasKeyInOtherCase(it *item, name string) bool {
	return slices.ContainsFunc(it.doc.Frontmatter.Keys, func(key facts.Key) bool {
		return key.Name != name && strings.EqualFold(key.Name, name)
	})
}

// nearestTrigger returns the trigger of which written is a misspelling or a short form, if there is one.
func nearestTrigger(written string) string {
	const mostTypos, shortestStart = 2, 5
	squeeze := strings.NewReplacer("_", "", "-", "", " ", "")
	written = squeeze.Replace(strings.ToLower(written))
	if written == "alwaysapply" {
		return triggers[0]
	}
	for _, trigger := range triggers {
		squeezed := squeeze.Replace(trigger)
		// "global" and "always_off" are near a trigger that says something else.
		opposite := written == "global" || strings.HasSuffix(written, "off")
		if !opposite && levenshtein.ComputeDistance(written, squeezed) <= min(mostTypos, len(squeezed)/3) ||
			len(written) >= shortestStart && strings.HasPrefix(squeezed, written) {
			return trigger
		}
	}
	return ""
}
