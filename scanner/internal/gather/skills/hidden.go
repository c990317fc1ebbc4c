package skills

import (
	"fmt"
	"slices"

	"agy-audit/internal/text"
	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/gather"
	"agy-audit/scanner/internal/hidden"
	"agy-audit/scanner/internal/memory"
)

const (
	revealedColumns = 200
	namedCodePoints = 3
	hiddenPerFile   = 100
)

func hiddenTextsOf(doc *memory.Document, redact func(string) string) (texts []facts.HiddenText, omissions gather.Omissions) {
	type key struct{}
	all := slices.Clone(memory.Derive(doc, key{}, func() []hidden.Text { return hidden.Find(doc.Text) }))
	if len(all) > hiddenPerFile {
		// Harmless pairs must not crowd out a message.
		slices.SortStableFunc(all, func(a, b hidden.Text) int { return len(b.Characters) - len(a.Characters) })
		omissions.AddGap(doc.Path, "too much hidden text", fmt.Sprintf("only the longest %d of %s places were judged", hiddenPerFile, text.Number(len(all))))
		all = all[:hiddenPerFile]
	}
	for _, found := range all {
		texts = append(texts, facts.HiddenText{
			Path: doc.Path, Span: doc.Span(found.Start, found.End), Kind: string(found.Kind),
			Count: len(found.Characters), Longest: found.Longest, CodePoints: codePoints(found),
			Reveals: text.Shorten(redact(found.Reveals), revealedColumns),
		})
	}
	return texts, omissions
}

// codePoints names nothing for the kinds whose characters are themselves the
// message, which may be a secret.
func codePoints(found hidden.Text) (names []string) {
	if found.Kind == hidden.Tags || found.Kind == hidden.Selectors {
		return nil
	}
	for _, r := range found.Characters {
		if name := fmt.Sprintf("%U", r); len(names) < namedCodePoints && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
