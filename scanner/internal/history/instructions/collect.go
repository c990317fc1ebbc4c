// Package instructions finds the sentences that a person types again and again, or that a compaction took.
package instructions

import (
	"cmp"
	"hash/maphash"
	"strings"
	"unicode"
	"unicode/utf8"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/history"
	"agy-audit/scanner/internal/history/usage"
	"agy-audit/scanner/internal/lexicon"
	"agy-audit/scanner/internal/prose"
)

const (
	// mostSentences bounds the memory of a whole scan. Each conversation gets an
	// equal share, so that the result does not depend on the order of reading.
	mostSentences = 60_000
	leastShare    = 10
	// sharedShare is that of a prompt history, which covers many conversations.
	sharedShare = 10_000
	// longestPrompt is the size past which a prompt is mostly something pasted.
	longestPrompt = 4 << 10
)

var seed = maphash.MakeSeed()

// Sentence is an instruction as it was typed in one conversation.
type Sentence struct {
	// Text is redacted.
	Text   string
	File   *history.File
	Origin history.Origin
	// Compaction is the first that followed it. Only Compacted sets it.
	Compaction *usage.Compaction

	// key is the same for sentences with the same words.
	key uint64
	// offset orders the sentences of one prompt.
	offset int
}

func (s Sentence) conversationID() string {
	return cmp.Or(s.File.Conversation.ID, s.Origin.ConversationID)
}

// Collector gathers sentences from prompts, one conversation after another. Each goroutine needs its own.
type Collector struct {
	Sentences []Sentence

	share  int
	redact func(string) string
	// seen holds what the current conversation has given.
	current *history.Conversation
	seen    map[typedOnce]bool
}

type typedOnce struct {
	conversation string
	key          uint64
}

// NewCollector returns a collector for a scan of so many conversations.
func NewCollector(conversations int, redact func(string) string) *Collector {
	return &Collector{share: max(leastShare, mostSentences/max(1, conversations)), redact: redact}
}

// Add takes the instructions from a prompt.
func (c *Collector) Add(prompt string, file *history.File, origin history.Origin) {
	owner, share := file.Conversation, c.share
	if owner != c.current {
		c.current, c.seen = owner, map[typedOnce]bool{}
	}
	if owner.ID == "" {
		share = sharedShare
	}
	id := cmp.Or(owner.ID, origin.ConversationID)
	isCommand := strings.HasPrefix(prompt, "/") || strings.HasPrefix(prompt, "!")
	if id == "" || owner.Relation == facts.RelationSubagent || isCommand || len(prompt) > longestPrompt || len(c.seen) >= share {
		return
	}
	for sentence := range parse(c.redact(prompt)).Sentences() {
		if kind := sentence.Block.Kind; kind == prose.Heading || kind == prose.Quote {
			continue
		}
		words, ok := instructionWords(sentence.Text)
		if !ok {
			continue
		}
		if once := (typedOnce{id, maphash.String(seed, strings.Join(words, " "))}); !c.seen[once] && len(c.seen) < share {
			c.seen[once] = true
			text := strings.Clone(strings.Join(strings.Fields(sentence.Text), " "))
			c.Sentences = append(c.Sentences, Sentence{Text: text, File: file, Origin: origin, key: once.key, offset: sentence.Start})
		}
	}
}

// parse spares the Markdown parser the usual prompt: one line that starts with a letter.
func parse(prompt string) *prose.Text {
	if first, _ := utf8.DecodeRuneInString(prompt); unicode.IsLetter(first) && !strings.ContainsAny(prompt, "\r\n") && !lexicon.HasNoBreakSpace(prompt) {
		return &prose.Text{Source: prompt, Blocks: []*prose.Block{{End: len(prompt), Kind: prose.Paragraph}}}
	}
	return prose.Parse(prompt, 0)
}
