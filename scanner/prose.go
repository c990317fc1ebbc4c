package scanner

import (
	"context"
	"slices"
	"strings"
	"time"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/prose"
)

// readProse gathers what the wording of the memory files shows.
func (s *scan) readProse(context.Context) error {
	if s.options.Review {
		return nil
	}
	docs := s.store.Documents()
	loads := loadedTogether(s.inventory.Contexts, docs)
	s.inventory.Repeats, s.inventory.Conflicts = loads.repeats(), loads.conflicts()
	if s.only != "" {
		docs = slices.DeleteFunc(docs, func(doc *memory.Document) bool { return doc.Path != s.inventory.Only })
	}
	for _, doc := range docs {
		if givesOrders(doc) {
			s.inventory.Deadlines = append(s.inventory.Deadlines, deadlinesOf(doc)...)
		}
	}
	s.findProjectClues(docs)
	return nil
}

// givesOrders is false for what an agent only consults, such as knowledge items.
func givesOrders(doc *memory.Document) bool {
	switch doc.Kind {
	case facts.KindInstructions, facts.KindRule, facts.KindSkill, facts.KindWorkflow, facts.KindInclude, facts.KindAutoMemory:
		return doc.Problem == nil
	default:
		return false
	}
}

// expiryKeys are the frontmatter keys in which people date a whole rule, without "_" and "-".
var expiryKeys = []string{"expires", "expireson", "expiresat", "expiry", "validuntil", "until"}

func deadlinesOf(doc *memory.Document) []facts.Deadline {
	var all []facts.Deadline
	for _, key := range doc.Frontmatter.Keys {
		if !slices.Contains(expiryKeys, strings.ToLower(strings.NewReplacer("_", "", "-", "").Replace(key.Name))) {
			continue
		}
		if lastDay, ok := prose.LastDay(key.Raw); ok {
			all = append(all, facts.Deadline{
				Path: doc.Path, Span: key.Span, LastDay: lastDay.Format(time.DateOnly), Excerpt: prose.Excerpt(key.Name + ": " + key.Raw),
			})
		}
	}
	for _, d := range prose.Deadlines(doc.Text, doc.BodyStart) {
		all = append(all, facts.Deadline{
			Path: doc.Path, Span: doc.Span(d.Start, d.End), LastDay: d.LastDay.Format(time.DateOnly),
			Excerpt: prose.Excerpt(d.Sentence), HasSequel: d.HasSequel,
		})
	}
	return all
}
