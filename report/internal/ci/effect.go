package ci

import (
	"strings"

	"agy-audit/internal/text"
	"agy-audit/report/internal/view"
)

// summaryEffectBytes bounds the effects, and apart from them the loosenings, so that neither can crowd the other out.
const summaryEffectBytes = 100_000

// markdownEffects gives what a change does as a list, or "" if the scan did not compare.
func markdownEffects(s view.Scan) string {
	if s.Comparison == nil {
		return ""
	}
	return markdownWords(s.EffectTitle()) + "\n\n" + markdownEffectList(s.Effects()) + markdownEffectList(s.Loosenings()) + "\n"
}

func markdownEffectList(effects []view.Effect) string {
	list := boundedText{limit: summaryEffectBytes}
	for _, effect := range effects {
		heading := markdownWords(effect.Heading.Text)
		if tone := effect.Heading.Tone; tone == view.Caution || tone == view.Bad {
			heading = "**" + heading + "**"
		}
		list.add("- " + heading + "\n")
		for _, item := range effect.Items {
			list.add("  - " + markdownWords(item) + "\n")
		}
	}
	return list.asList()
}

// effectAnnotation gives effects as one annotation, since nobody opens the log of a green check.
func effectAnnotation(command string, s view.Scan, effects []view.Effect) string {
	lines := []string{s.EffectTitle()}
	for _, effect := range effects {
		lines = append(lines, text.Line(effect.Heading.Text))
		for _, item := range effect.Items {
			lines = append(lines, "- "+text.Line(item))
		}
	}
	return "::" + command + " title=agy-audit::" + escapeData.Replace(text.Clip(strings.Join(lines, "\n"), annotationLength))
}
