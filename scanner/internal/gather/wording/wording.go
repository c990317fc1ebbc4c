// Package wording is the stage that reads what memory files say: repeats, conflicts, deadlines, and signs of one project.
package wording

import (
	"context"
	"slices"
	"strings"
	"time"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/gather"
	"agy-audit/scanner/internal/lexicon"
	"agy-audit/scanner/internal/markdown"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/prose"
)

// Read gathers what the wording of the documents shows. A review judges its proposal alone, as a Draft.
func Read(ctx context.Context, plan memory.Plan, docs []*memory.Document, contexts []facts.Context, projects *Projects) (facts.Prose, error) {
	if plan.Review {
		return facts.Prose{}, nil
	}
	loads := loadedTogether(contexts, docs)
	all := facts.Prose{Repeats: loads.repeats(), Conflicts: loads.conflicts()}
	judged := slices.DeleteFunc(slices.Clone(docs), func(doc *memory.Document) bool { return !plan.Judges(doc) || !givesOrders(doc) })
	each, err := gather.Each(ctx, judged, func(doc *memory.Document) facts.Prose {
		type key struct{ path string }
		found := projects.cluesOf(doc)
		found.Deadlines = memory.Derive(doc, key{doc.Path}, func() []facts.Deadline { return deadlinesOf(doc) })
		return found
	})
	for _, found := range each {
		all.Deadlines = append(all.Deadlines, found.Deadlines...)
		all.ProjectClues = append(all.ProjectClues, found.ProjectClues...)
		all.DoubtedClues = append(all.DoubtedClues, found.DoubtedClues...)
	}
	return all, err
}

// textOf returns a document's blocks. Documents with the same text share them.
func textOf(doc *memory.Document) *prose.Text {
	type key struct{}
	return memory.Derive(doc, key{}, func() *prose.Text { return prose.Of(doc.Markdown()) })
}

// givesOrders is false for what an agent only consults, such as knowledge items.
func givesOrders(doc *memory.Document) bool {
	return memory.Instructs(doc.Kind) && doc.Problem == nil
}

// expiryKeys are the frontmatter keys in which people date a whole rule, without "_" and "-".
var (
	expiryKeys = lexicon.SetOf("expires expireson expiresat expiry validuntil until")
	keyJoiners = strings.NewReplacer("_", "", "-", "")
)

func deadlinesOf(doc *memory.Document) []facts.Deadline {
	var all []facts.Deadline
	for _, key := range doc.Frontmatter.Keys {
		if !expiryKeys[strings.ToLower(keyJoiners.Replace(key.Name))] {
			continue
		}
		if lastDay, ok := prose.LastDay(markdown.Parse(key.Raw).Text); ok {
			all = append(all, facts.Deadline{
				Path: doc.Path, Span: key.Span, LastDay: lastDay.Format(time.DateOnly), Excerpt: prose.Excerpt(key.Name + ": " + key.Raw),
			})
		}
	}
	if !prose.MentionsYear(doc.Body()) {
		return all
	}
	text := textOf(doc)
	for _, d := range text.Deadlines() {
		all = append(all, facts.Deadline{
			Path: doc.Path, Span: doc.Span(text.Document.Written(d.Start), text.Document.Written(d.End)), LastDay: d.LastDay.Format(time.DateOnly),
			Excerpt: prose.Excerpt(d.Sentence), HasSequel: d.HasSequel,
		})
	}
	return all
}
