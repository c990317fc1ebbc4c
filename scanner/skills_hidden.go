package scanner

import (
	"fmt"
	"slices"

	"agy-audit/internal/text"
	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/hidden"
	"agy-audit/scanner/internal/memory"
)

const (
	revealedColumns = 200
	namedCodePoints = 3
)

func (s *scan) readHiddenText(doc *memory.Document) {
	for _, found := range hidden.Find(doc.Text) {
		s.inventory.HiddenTexts = append(s.inventory.HiddenTexts, facts.HiddenText{
			Path: doc.Path, Span: doc.Span(found.Start, found.End), Kind: string(found.Kind),
			Count: len(found.Characters), Longest: found.Longest, CodePoints: codePoints(found),
			Reveals: text.Shorten(s.redact(found.Reveals), revealedColumns),
		})
	}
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
