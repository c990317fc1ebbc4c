package wording

import (
	"cmp"
	"maps"
	"slices"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/prose"
)

// pair is what one document repeats of another.
type pair struct {
	origin, copy *memory.Document
	repeats      []prose.Repeat
	agents       []string
}

// pairs returns each pair of documents once, whichever of the two an agent loads first.
func (l *loads) pairs() []*pair {
	var all []*pair
	finder, seen := prose.NewRepeatFinder(slices.Collect(maps.Values(l.parts)), prose.Passages), map[[2]*memory.Document]*pair{}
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
			group, all = len(all), append(all, facts.Repeat{Passage: passageOf(p.origin, longest.InOrigin)})
			holders[p.origin] = append(holders[p.origin], heldRange{longest.InOrigin, group})
		}
		all[group].Agents = union(all[group].Agents, p.agents)
		if _, listed := groupHolding(holders[p.copy], longest.InCopy); !listed {
			holders[p.copy] = append(holders[p.copy], heldRange{longest.InCopy, group})
			all[group].Copies = append(all[group].Copies, copyFact(p, longest))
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

func copyFact(p *pair, longest prose.Repeat) facts.Copy {
	c := facts.Copy{Passage: passageOf(p.copy, longest.InCopy), Passages: len(p.repeats)}
	for _, r := range p.repeats {
		c.Bytes, c.ProseBytes = c.Bytes+r.InCopy.End-r.InCopy.Start, c.ProseBytes+r.ProseBytes
	}
	c.Whole = p.origin != p.copy && float64(c.Bytes) >= wholeShare*float64(len(p.copy.Markdown().Body()))
	if c.Whole {
		c.OwnBytes = max(0, len(p.copy.Markdown().Body())-c.Bytes)
	}
	return c
}
