package scanner

import (
	"maps"
	"slices"
	"time"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/secrets"
)

// placeFileSecrets turns what was masked in the memory files into places. It runs
// last, when each file's kind is settled. A settings file is the right place for a key.
func (s *scan) placeFileSecrets() {
	docs := slices.DeleteFunc(s.store.Documents(), func(doc *memory.Document) bool {
		return doc.Kind == facts.KindSettings || s.store.IsPretended(doc)
	})
	seen := ordinals{}
	for _, doc := range docs {
		found := s.secrets.masked[doc]
		s.placeMatches(doc, found.secrets, false, seen)
		for _, m := range found.personal {
			s.inventory.PersonalData = append(s.inventory.PersonalData, facts.PersonalData{
				Path: doc.Path, Scope: doc.Scope, Span: doc.Span(m.Parts[0].Start, m.Parts[0].End),
				Kind: m.Kind, Issuer: m.Issuer, Emails: m.Emails, Phones: m.Phones,
			})
		}
	}
	s.placeBareCopies(docs, seen)
}

func (s *scan) placeMatches(doc *memory.Document, matches []secrets.Match, bare bool, seen ordinals) {
	if len(matches) == 0 {
		return
	}
	holder, text := facts.HolderMemory, []byte(doc.Text)
	if doc.Kind == facts.KindProposal {
		holder = facts.HolderProposal
	}
	for i, m := range matches {
		if m.Excused {
			s.secrets.excused[m.Value] = true
			continue
		}
		span := doc.Span(m.Start, m.End)
		p := place{Secret: facts.Secret{
			Holder: holder, Path: doc.Path, Scope: doc.Scope, Line: span.Line, Column: span.Column, EndColumn: span.EndColumn,
			Date: s.options.Now.AddDate(0, 0, -doc.AgeDays).Format(time.DateOnly), Bare: bare,
		}}
		s.secrets.addPlace(m, p, func(fact facts.Secret) string { return seen.fingerprint(fact, secrets.Context(text, matches, i)) })
	}
}

// placeBareCopies finds the values that are known from elsewhere, and that nothing
// in a file marks as secret: a password from a URL, now alone in a rule.
func (s *scan) placeBareCopies(docs []*memory.Document, seen ordinals) {
	known := s.options.Trails.matches()
	for value, st := range s.secrets.stories {
		known[value] = st.best
	}
	maps.DeleteFunc(known, func(value string, _ secrets.Match) bool { return s.secrets.excused[value] })
	if len(known) == 0 {
		return
	}
	masker := newMasker(maps.Keys(known))
	for _, doc := range docs {
		// One pass for all values rules out nearly every file.
		if masker.Replace(doc.Text) != doc.Text {
			s.placeMatches(doc, secrets.FindCopies([]byte(doc.Text), known), true, seen)
		}
	}
}
