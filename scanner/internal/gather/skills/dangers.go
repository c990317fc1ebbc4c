package skills

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"agy-audit/internal/text"
	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/danger"
	"agy-audit/scanner/internal/gather"
	"agy-audit/scanner/internal/markdown"
	"agy-audit/scanner/internal/memory"
)

const (
	dangersPerFile = 100
	excerptColumns = 100
)

func dangersOf(doc *memory.Document, redact func(string) string) (dangers []facts.Danger, omissions gather.Omissions) {
	type key struct{}
	type found struct {
		signs   []danger.Sign
		stopped int
	}
	all := memory.Derive(doc, key{}, func() (f found) {
		f.signs, f.stopped = danger.Find(doc.Text)
		return f
	})
	if len(all.signs) > dangersPerFile {
		all.signs, all.stopped = all.signs[:dangersPerFile], all.signs[dangersPerFile].Start
	}
	if all.stopped > 0 {
		omissions.AddGap(doc.Path, "too many commands", fmt.Sprintf("it was searched for dangerous ones up to line %d", doc.Line(all.stopped)))
	}
	var prose *markdown.Document
	if len(all.signs) > 0 && (doc.Kind != facts.KindResource || slices.Contains([]string{".md", ".mdc", ".mdx", ".txt"}, path.Ext(doc.Path))) {
		prose = doc.Markdown()
	}
	for _, sign := range all.signs {
		dangers = append(dangers, facts.Danger{
			Path: doc.Path, Span: doc.Span(sign.Start, sign.End), Behaviour: sign.Behaviour, Host: sign.Host, Subject: sign.Subject,
			Excerpt: text.Shorten(redact(strings.Join(strings.Fields(doc.Text[sign.Start:sign.End]), " ")), excerptColumns),
			Cues:    danger.Cues(doc.Path, doc.Text, prose, sign),
		})
	}
	return dangers, omissions
}
