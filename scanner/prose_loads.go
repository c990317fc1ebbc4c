package scanner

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

// loads are the distinct loads of a scan. Each document is parsed once for all of them.
type loads struct {
	all    []*load
	byPath map[string]*memory.Document
	texts  map[*memory.Document]*prose.Text
}

func loadedTogether(contexts []facts.Context, docs []*memory.Document) *loads {
	l := &loads{byPath: map[string]*memory.Document{}, texts: map[*memory.Document]*prose.Text{}}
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
		if l.texts[doc] == nil {
			l.texts[doc] = prose.Parse(doc.Text, doc.BodyStart)
		}
		seen[doc], next.docs = true, append(next.docs, doc)
		next.parts = append(next.parts, prose.Part{Text: l.texts[doc], End: endBefore(doc.Text, cutLine)})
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

func (l *loads) passage(doc *memory.Document, r prose.Range) facts.Passage {
	return facts.Passage{Path: doc.Path, Line: doc.Line(r.Start), Excerpt: l.texts[doc].Opening(r)}
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

func (l *loads) conflictFinder() *prose.ConflictFinder {
	names := map[*prose.Text]string{}
	for doc, text := range l.texts {
		names[text] = doc.Path
	}
	return prose.NewConflictFinder(names)
}

// conflicts returns each pair of lines once, however many contexts hold it.
func (l *loads) conflicts() []facts.Conflict {
	var all []facts.Conflict
	finder, seen := l.conflictFinder(), map[[2]facts.Passage]int{}
	for _, load := range l.all {
		for _, c := range finder.Find(load.parts) {
			first, second := l.passage(load.docs[c.First.Part], c.First.Range), l.passage(load.docs[c.Second.Part], c.Second.Range)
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

// pair is what one document repeats of another.
type pair struct {
	origin, copy *memory.Document
	repeats      []prose.Repeat
	agents       []string
}

func (l *loads) repeatFinder(grain prose.Grain) *prose.RepeatFinder {
	return prose.NewRepeatFinder(slices.Collect(maps.Values(l.texts)), grain)
}

// pairs returns each pair of documents once, whichever of the two an agent loads first.
func (l *loads) pairs() []*pair {
	var all []*pair
	finder, seen := l.repeatFinder(prose.Passages), map[[2]*memory.Document]*pair{}
	for _, load := range l.all {
		fresh := map[*pair]bool{}
		for _, r := range finder.Find(load.parts) {
			origin, repeater := load.docs[r.Origin], load.docs[r.Copy]
			p := cmp.Or(seen[[2]*memory.Document{origin, repeater}], seen[[2]*memory.Document{repeater, origin}])
			if p == nil {
				p = &pair{origin: origin, copy: repeater}
				seen[[2]*memory.Document{origin, repeater}], fresh[p], all = p, true, append(all, p)
			}
			if p.agents = union(p.agents, load.agents); fresh[p] && p.copy == repeater {
				p.repeats = append(p.repeats, r)
			}
		}
	}
	return all
}

// repeats joins the pairs that are about one passage, so that a block pasted into ten rules is one fact.
func (l *loads) repeats() []facts.Repeat {
	var (
		all     []facts.Repeat
		holders = map[*memory.Document][]heldRange{}
	)
	for _, p := range l.pairs() {
		longest := slices.MaxFunc(p.repeats, func(a, b prose.Repeat) int { return cmp.Compare(a.ProseBytes, b.ProseBytes) })
		group, ok := groupHolding(holders[p.origin], longest.InOrigin)
		if !ok {
			group, ok = groupHolding(holders[p.copy], longest.InCopy)
		}
		if !ok {
			group, all = len(all), append(all, facts.Repeat{Passage: l.passage(p.origin, longest.InOrigin)})
			holders[p.origin] = append(holders[p.origin], heldRange{longest.InOrigin, group})
		}
		all[group].Agents = union(all[group].Agents, p.agents)
		if _, listed := groupHolding(holders[p.copy], longest.InCopy); !listed {
			holders[p.copy] = append(holders[p.copy], heldRange{longest.InCopy, group})
			all[group].Copies = append(all[group].Copies, l.copyFact(p, longest))
		}
	}
	return all
}

// heldRange is a stretch of a document that already belongs to a group of repeats.
type heldRange struct {
	prose.Range
	group int
}

// groupHolding finds a stretch that is mostly the same as r.
func groupHolding(held []heldRange, r prose.Range) (int, bool) {
	for _, h := range held {
		if shared := min(h.End, r.End) - max(h.Start, r.Start); 2*shared > max(h.End-h.Start, r.End-r.Start) {
			return h.group, true
		}
	}
	return 0, false
}

// wholeShare is how much of a file must be repeated for it to be a copy: a title may differ.
const wholeShare = 0.9

func (l *loads) copyFact(p *pair, longest prose.Repeat) facts.Copy {
	c := facts.Copy{Passage: l.passage(p.copy, longest.InCopy), Passages: len(p.repeats)}
	for _, r := range p.repeats {
		c.Bytes, c.ProseBytes = c.Bytes+r.InCopy.End-r.InCopy.Start, c.ProseBytes+r.ProseBytes
	}
	c.Whole = p.origin != p.copy && float64(c.Bytes) >= wholeShare*float64(len(p.copy.Body()))
	return c
}
