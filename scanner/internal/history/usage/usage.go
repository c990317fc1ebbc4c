// Package usage notes which skills the conversations used, and where they were compacted.
package usage

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"
	"time"

	"agy-audit/scanner/internal/history"
)

// turnStart is how much of a prompt tells it from others. Some logs cut the rest.
const turnStart = 64

var seed = maphash.MakeSeed()

// Use is a turn's use of a skill. One use can be noted several times: in copies, in forks, by name and by path.
type Use struct {
	history.Act
	File   *history.File
	Origin history.Origin
	// Turn is the same wherever a turn is repeated, as in a fork.
	Turn uint64
}

// Compaction is where a summary took the place of the earlier turns.
type Compaction struct {
	File     *history.File
	Origin   history.Origin
	Probable bool
}

// Log is what the conversations did.
type Log struct {
	Uses        []Use
	Compactions []Compaction
}

// Add adds another goroutine's log.
func (l *Log) Add(other Log) {
	l.Uses, l.Compactions = append(l.Uses, other.Uses...), append(l.Compactions, other.Compactions...)
}

// Collector fills a log, one conversation after another. Each goroutine needs its own.
type Collector struct {
	Log

	// first is the index of the current conversation's first use, and written holds the skills that it wrote.
	first   int
	written []string
	// prompted is true once any of its files has given a prompt.
	prompted bool

	file *history.File
	turn uint64
	// typed holds a hash of each of the file's prompts so far.
	typed map[uint64]int
	seen  map[history.Act]bool
}

func (c *Collector) enter(file *history.File) {
	if file != c.file {
		c.file, c.turn, c.typed, c.seen = file, 0, map[uint64]int{}, map[history.Act]bool{}
	}
}

// Prompt starts a turn. It is known by its words and its place, since a fork may give it a new time.
func (c *Collector) Prompt(text string, file *history.File, origin history.Origin) {
	if file.Conversation.ID == "" {
		return
	}
	c.enter(file)
	start := maphash.String(seed, text[:min(len(text), turnStart)])
	c.typed[start]++
	place := *cmp.Or(origin.Step, new(c.typed[start]))
	c.turn, c.prompted = start^maphash.Comparable(seed, place), true
}

// Act notes an act, unless the file has told of it before.
func (c *Collector) Act(act history.Act, file *history.File, origin history.Origin) {
	c.enter(file)
	act.Skill, act.Path, act.ID = strings.Clone(act.Skill), strings.Clone(act.Path), strings.Clone(act.ID) // they may be parts of a long record
	if act.ID != "" {
		if c.seen[act] {
			return
		}
		c.seen[act] = true
	}
	if act.Kind == history.SkillTyped {
		c.Prompt("/"+act.Skill, file, origin)
	}
	use := Use{Act: act, File: file, Origin: origin, Turn: c.turn}
	switch {
	case act.Kind == history.Compacted || act.Kind == history.ProbablyCompacted:
		c.Compactions = append(c.Compactions, Compaction{file, origin, act.Kind == history.ProbablyCompacted})
	case act.Kind == history.SkillWritten:
		c.written = append(c.written, act.Path)
	case file.Conversation.ID == "": // a shared file has no turns, only times
		use.Turn = maphash.Comparable(seed, origin.At.Truncate(time.Second).Unix())
		c.Uses = append(c.Uses, use)
	case c.turn != 0 || !c.prompted || origin.Step == nil: // a chunk of a log can start amid a turn that the whole log gave
		c.Uses = append(c.Uses, use)
	}
}

// End ends a conversation. One that wrote a skill's file read it to edit it, not to follow it.
func (c *Collector) End() {
	own := slices.DeleteFunc(c.Uses[c.first:], func(use Use) bool {
		return use.Kind == history.SkillRead && slices.ContainsFunc(c.written, func(file string) bool {
			return strings.HasSuffix(file, use.Path) || strings.HasSuffix(use.Path, file)
		})
	})
	c.Uses = c.Uses[:c.first+len(own)]
	c.first, c.written, c.prompted = len(c.Uses), nil, false
}
