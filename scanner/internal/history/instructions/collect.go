// Package instructions finds the sentences that a person types again and again, or that a compaction took.
package instructions

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/history"
	"agy-audit/scanner/internal/history/usage"
	"agy-audit/scanner/internal/lexicon"
	"agy-audit/scanner/internal/prose"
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

// Prompt is something typed that may hold an instruction. It is not redacted.
type Prompt struct {
	text   string
	file   *history.File
	origin history.Origin
	// keys are those of its sentences that its conversation had not given before.
	keys []uint64
}

// Collector gathers prompts, one conversation after another. Each goroutine needs its own.
type Collector struct {
	Prompts []Prompt

	share int
	// seen and taken are the sentences and the bytes that the current conversation has given.
	current *history.Conversation
	seen    map[typedOnce]bool
	taken   int
}

type typedOnce struct {
	conversation string
	key          uint64
}

// NewCollector returns a collector for a scan of so many conversations.
func NewCollector(conversations int) *Collector {
	return &Collector{share: mostBytes / max(1, conversations), seen: map[typedOnce]bool{}}
}

// Add keeps a prompt. Most are never typed again, so redacting and weighing them is put off.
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
	var keys []uint64
	for sentence := range parse(text).Sentences() {
		if once := (typedOnce{id, keyOf(sentence.Text)}); !c.seen[once] {
			c.seen[once], keys = true, append(keys, once.key)
		}
	}
	if keys != nil {
		c.Prompts, c.taken = append(c.Prompts, Prompt{strings.Clone(text), file, origin, keys}), c.taken+len(text)+promptOverhead
	}
}

// keyOf is the same for sentences with the same words.
func keyOf(sentence string) uint64 {
	var hash maphash.Hash
	hash.SetSeed(seed)
	sentence = strings.ToLower(norm.NFC.String(sentence))
	for start, end := range lexicon.WordRanges(sentence) {
		if word := sentence[start:end]; !courtesies[word] {
			_, _ = hash.WriteString(word)
			_ = hash.WriteByte(' ')
		}
	}
	return hash.Sum64()
}

// Sentences returns the instructions in those prompts of which a sentence recurs, or whose conversation was compacted.
func Sentences(prompts []Prompt, compactions []usage.Compaction, redact func(string) string) (sentences []Sentence) {
	times, compacted := make(map[uint64]int, len(prompts)), map[*history.Conversation]bool{}
	for _, p := range prompts {
		for _, key := range p.keys {
			times[key]++
		}
	}
	for _, c := range compactions {
		compacted[c.File.Conversation] = true
	}
	parsed := map[string][]Sentence{} // "continue" is typed thousands of times
	for _, p := range prompts {
		if !compacted[p.file.Conversation] && !slices.ContainsFunc(p.keys, func(key uint64) bool { return times[key] > 1 }) {
			continue
		}
		own, known := parsed[p.text]
		if !known {
			own = instructionsIn(redact(p.text))
			parsed[p.text] = own
		}
		for _, s := range own {
			s.File, s.Origin = p.file, p.origin
			sentences = append(sentences, s)
		}
	}
	return sentences
}

func instructionsIn(prompt string) (sentences []Sentence) {
	for sentence := range parse(prompt).Sentences() {
		if kind := sentence.Block.Kind; kind == prose.Heading || kind == prose.Quote {
			continue
		}
		if isInstruction(sentence.Text) {
			sentences = append(sentences, Sentence{Text: strings.Join(strings.Fields(sentence.Text), " "), key: keyOf(sentence.Text), offset: sentence.Start})
		}
	}
	return sentences
}

// parse spares the Markdown parser the usual prompt: one line that starts with a letter.
func parse(prompt string) *prose.Text {
	if first, _ := utf8.DecodeRuneInString(prompt); unicode.IsLetter(first) && !strings.ContainsAny(prompt, "\r\n") && !lexicon.HasNoBreakSpace(prompt) {
		return &prose.Text{Source: prompt, Blocks: []*prose.Block{{End: len(prompt), Kind: prose.Paragraph}}}
	}
	return prose.Parse(prompt, 0)
}
