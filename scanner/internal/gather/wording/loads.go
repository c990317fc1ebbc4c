package wording

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/prose"
)

// load is the text that is always on in some contexts, in the order of loading.
type load struct {
	agents []string
	docs   []*memory.Document
	parts  []prose.Part
}

// loads are the distinct loads of a scan.
type loads struct {
	all    []*load
	byPath map[string]*memory.Document
	// parts has one entry for each document that any load holds.
	parts map[*memory.Document]prose.Part
}

func loadedTogether(contexts []facts.Context, docs []*memory.Document) *loads {
	l := &loads{byPath: map[string]*memory.Document{}, parts: map[*memory.Document]prose.Part{}}
	for _, doc := range docs {
		l.byPath[doc.Path] = doc
	}
	distinct := map[string]*load{}
	for _, context := range contexts {
		next := l.loadOf(context)
		var key strings.Builder
		for i, doc := range next.docs {
			fmt.Fprintf(&key, "%q%d", doc.Path, next.parts[i].End)
		}
		if same, ok := distinct[key.String()]; ok {
			same.agents = union(same.agents, next.agents)
			continue
		}
		distinct[key.String()], l.all = next, append(l.all, next)
	}
	return l
}

// loadOf counts a demoted file too: a copy is often what put it over the budget.
func (l *loads) loadOf(context facts.Context) *load {
	next, seen := &load{agents: []string{context.Agent}}, map[*memory.Document]bool{}
	add := func(doc *memory.Document, cutLine int) {
		if doc == nil || doc.Problem != nil || seen[doc] {
			return
		}
		text := textOf(doc)
		l.parts[doc] = prose.Part{Text: text, Name: doc.Path, End: endBefore(text.Source, cutLine)}
		seen[doc], next.docs = true, append(next.docs, doc)
		next.parts = append(next.parts, l.parts[doc])
	}
	for _, entry := range context.Entries {
		doc := l.byPath[entry.Path]
		if doc == nil || entry.Activation != facts.Always || entry.Fate == facts.FateIgnored || entry.Fate == facts.FateMayLoad {
			continue
		}
		add(doc, entry.CutLine)
		for _, target := range inlinedBy(doc, context.Agent, entry.CutLine) {
			add(l.byPath[target], 0)
		}
	}
	return next
}

// endBefore returns the offset at which a line starts. Line 0 stands for the end of the text.
func endBefore(text string, line int) int {
	offset := 0
	for content := range strings.Lines(text) {
		if line--; line == 0 {
			break
		}
		offset += len(content)
	}
	return offset
}

// inlinedBy returns the files that an agent inlines in a document, above the line where it cuts it.
func inlinedBy(doc *memory.Document, agent string, cutLine int) []string {
	var targets []string
	for _, reading := range doc.Readings {
		for _, include := range reading.Includes {
			isLoaded := slices.Contains(targets, include.Path) || include.Path == doc.Path && (cutLine == 0 || include.Line < cutLine)
			if reading.Agent == agent && include.State == "inlined" && isLoaded {
				targets = append(targets, include.Target)
			}
		}
	}
	return targets
}

func passageOf(doc *memory.Document, r prose.Range) facts.Passage {
	return facts.Passage{Path: doc.Path, Line: doc.Line(doc.Markdown().Written(r.Start)), Excerpt: textOf(doc).Opening(r)}
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

// conflicts returns each pair of lines once, however many contexts hold it.
func (l *loads) conflicts() []facts.Conflict {
	var all []facts.Conflict
	finder, seen := prose.NewConflictFinder(slices.Collect(maps.Values(l.parts))), map[[2]facts.Passage]int{}
	for _, load := range l.all {
		for _, c := range finder.Find(load.parts) {
			first, second := passageOf(load.docs[c.First.Part], c.First.Range), passageOf(load.docs[c.Second.Part], c.Second.Range)
			if i := cmp.Or(seen[[2]facts.Passage{first, second}], seen[[2]facts.Passage{second, first}]); i > 0 {
				all[i-1].Agents = union(all[i-1].Agents, load.agents)
				continue
			}
			all = append(all, facts.Conflict{Passage: second, Other: first, Agents: load.agents})
			seen[[2]facts.Passage{first, second}] = len(all)
		}
	}
	return all
}
