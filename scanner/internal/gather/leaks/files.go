package leaks

import (
	"maps"
	"slices"
	"time"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/gather"
	"agy-audit/scanner/internal/markdown"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/secrets"
	"agy-audit/scanner/internal/secrets/sightings"
)

// Unexamined lists as gaps the documents that have more possible secrets than are examined.
func Unexamined(documents []*memory.Document) (omissions gather.Omissions) {
	for _, doc := range documents {
		if doc.Masked != nil && doc.Masked.Capped {
			omissions.AddGap(doc.Path, sightings.CappedReason, sightings.CappedDetail)
		}
	}
	return omissions
}

// addFiles adds what was masked in the documents.
func (s *stage) addFiles() {
	docs := slices.DeleteFunc(slices.Clone(s.Documents), func(doc *memory.Document) bool { return doc.Masked == nil })
	for _, doc := range docs {
		s.addMatches(doc, doc.Masked.Secrets, false)
		if doc.Kind == facts.KindSettings {
			continue // no model is sent its personal data
		}
		for _, m := range doc.Masked.Personal {
			s.PersonalData = append(s.PersonalData, facts.PersonalData{
				Path: doc.Path, Scope: doc.Scope, Span: doc.Span(m.Parts[0].Start, m.Parts[0].End),
				Kind: m.Kind, Issuer: m.Issuer, Emails: m.Emails, Phones: m.Phones,
			})
		}
	}
	s.addBareCopies(docs)
}

func (s *stage) addMatches(doc *memory.Document, matches []secrets.Match, bare bool) {
	if len(matches) == 0 {
		return
	}
	holder, context := facts.HolderMemory, doc.Masked.Contexts(matches)
	switch doc.Kind {
	case facts.KindProposal:
		holder = facts.HolderProposal
	case facts.KindSettings:
		holder = facts.HolderConfig
	}
	date := s.Plan.Now.AddDate(0, 0, -doc.AgeDays).Format(time.DateOnly)
	tests := testCode(doc)
	for i, m := range matches {
		if m.Excused {
			s.excused[m.Value] = true
			continue
		}
		span := doc.Span(m.Start, m.End)
		s.sighted.Add(m, sightings.Sighting{Secret: facts.Secret{
			Holder: holder, Path: doc.Path, Scope: doc.Scope, Line: span.Line, Column: span.Column, EndColumn: span.EndColumn,
			Date: date, Bare: bare,
			InTest: slices.ContainsFunc(tests, func(r markdown.Range) bool { return r.Start <= m.Start && m.Start < r.End }),
		}}, func() []byte { return context(i) })
	}
}

// addBareCopies finds the values that are known from elsewhere, and that nothing
// in a file marks as secret: a password from a URL, now alone in a rule.
func (s *stage) addBareCopies(docs []*memory.Document) {
	known := map[string]secrets.Match{}
	for _, set := range []*sightings.Set{s.InEarlierScan, s.sighted} {
		for value, trail := range set.Trails {
			if !s.excused[value] {
				known[value] = trail.Best
			}
		}
	}
	if len(known) == 0 {
		return
	}
	replacer := newReplacer(maps.Keys(known))
	for _, doc := range docs {
		// One pass for all values rules out nearly every file.
		if replacer.Replace(doc.Text) != doc.Text {
			s.addMatches(doc, secrets.FindCopies([]byte(doc.Text), known), true)
		}
	}
}
