// Package instructions finds the sentences that a person types again and again, or that a compaction took.
package instructions

import (
	"cmp"
	"hash/maphash"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/history"
)

const (
	// mostBytes bounds the memory of a whole scan. Each conversation gets an
	// equal share, so that the result does not depend on the order of reading.
	mostBytes = 16 << 20
	// promptOverhead is about what keeping a prompt takes beside its text.
	promptOverhead = 160
	// sharedShare is that of a prompt history, which covers many conversations.
	sharedShare = 4 << 20
	// longestPrompt is the size past which a prompt is mostly something pasted.
	longestPrompt = 4 << 10
)

var seed = maphash.MakeSeed()

// Prompt is something typed that may hold an instruction.
type Prompt struct {
	File   *history.File
	Origin history.Origin
	// text is not redacted.
	text string
}

func (p *Prompt) conversationID() string {
	return cmp.Or(p.File.Conversation.ID, p.Origin.ConversationID)
}

// Collector gathers prompts, one conversation after another. Each goroutine needs its own.
type Collector struct {
	Prompts []*Prompt

	share int
	// seen and taken are the prompts and the bytes that the current conversation has given.
	current *history.Conversation
	seen    map[typedOnce]bool
	taken   int
}

type typedOnce struct {
	conversation string
	text         uint64
}

// NewCollector returns a collector for a scan of so many conversations.
func NewCollector(conversations int) *Collector {
	return &Collector{share: mostBytes / max(1, conversations), seen: map[typedOnce]bool{}}
}

// Add keeps a prompt. Most are never typed again, so parsing, redacting and weighing them is put off.
func (c *Collector) Add(text string, file *history.File, origin history.Origin) {
	owner, share := file.Conversation, c.share
	if owner != c.current {
		c.current, c.taken = owner, 0
		clear(c.seen)
	}
	if owner.ID == "" {
		share = max(share, sharedShare)
	}
	id := cmp.Or(owner.ID, origin.ConversationID)
	isCommand := strings.HasPrefix(text, "/") || strings.HasPrefix(text, "!")
	if id == "" || owner.Relation == facts.RelationSubagent || isCommand || len(text) > longestPrompt || c.taken > share {
		return
	}
	if once := (typedOnce{id, maphash.String(seed, text)}); !c.seen[once] {
		c.seen[once] = true
		c.Prompts, c.taken = append(c.Prompts, &Prompt{file, origin, strings.Clone(text)}), c.taken+len(text)+promptOverhead
	}
}
