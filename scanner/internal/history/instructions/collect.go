// Package instructions finds the sentences that a person types again and again, or that a compaction took.
package instructions

import (
	"cmp"
	"hash/maphash"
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
}

func (p *Prompt) inSameConversation(other *Prompt) bool {
	a, b := p.file.Conversation, other.file.Conversation
	return a.Agent == b.Agent && cmp.Or(a.ID, p.origin.ConversationID) == cmp.Or(b.ID, other.origin.ConversationID)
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
		c.Prompts, c.taken = append(c.Prompts, &Prompt{strings.Clone(text), file, origin}), c.taken+len(text)+promptOverhead
	}
}

// keyOf is the same for sentences with the same words.
func keyOf(sentence string) uint64 {
	words := make([]byte, 0, longestSentence)
	sentence = strings.ToLower(norm.NFC.String(sentence))
	for start, end := range lexicon.WordRanges(sentence) {
		if word := sentence[start:end]; !courtesies[word] {
			words = append(append(words, word...), ' ')
		}
	}
	return maphash.Bytes(seed, words)
}

// recurring says of each prompt whether another conversation has one of its sentences.
func recurring(prompts []*Prompt) []bool {
	type typing struct {
		key    uint64
		prompt int
	}
	typings, first, recurs := make([]typing, 0, len(prompts)), make(map[uint64]int, len(prompts)), map[uint64]bool{}
	for i, p := range prompts {
		for sentence := range parse(p.text).Sentences() {
			key := keyOf(sentence.Text)
			if earlier, seen := first[key]; !seen {
				first[key] = i
			} else if !p.inSameConversation(prompts[earlier]) {
				recurs[key] = true
			}
			typings = append(typings, typing{key, i})
		}
	}
	found := make([]bool, len(prompts))
	for _, t := range typings {
		found[t.prompt] = found[t.prompt] || recurs[t.key]
	}
	return found
}

// Sentences returns the instructions in those prompts of which a sentence recurs, or whose conversation was compacted.
func Sentences(prompts []*Prompt, compactions []usage.Compaction, redact func(string) string) (sentences []Sentence) {
	recurs, compacted := recurring(prompts), map[*history.Conversation]bool{}
	for _, c := range compactions {
		compacted[c.File.Conversation] = true
	}
	parsed := map[string][]Sentence{} // "continue" is typed thousands of times
	for i, p := range prompts {
		if !recurs[i] && !compacted[p.file.Conversation] {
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
