package instructions

import (
	"hash/maphash"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"agy-audit/scanner/internal/history"
	"agy-audit/scanner/internal/history/usage"
	"agy-audit/scanner/internal/lexicon"
	"agy-audit/scanner/internal/prose"
)

// Sentence is an instruction as it was typed in one conversation.
type Sentence struct {
	*Prompt
	// Compaction is the first that followed it. Only Compacted sets it.
	Compaction *usage.Compaction

	// typed is not redacted, and key is the same for sentences with the same words.
	typed string
	key   uint64
	// offset is where it starts in its prompt.
	offset int
}

// Sentences returns the instructions that recur in another conversation, or whose conversation was compacted.
func Sentences(prompts []*Prompt, compactions []usage.Compaction) (sentences []Sentence) {
	all := make([][]Sentence, len(prompts))
	for i, p := range prompts {
		all[i] = sentencesOf(p)
	}
	recurs, compacted := recurring(all), map[*history.Conversation]bool{}
	for _, c := range compactions {
		compacted[c.File.Conversation] = true
	}
	instructs := map[string]bool{} // "continue" is typed thousands of times
	for _, own := range all {
		for _, s := range own {
			if !recurs[s.key] && !compacted[s.File.Conversation] {
				continue
			}
			if _, weighed := instructs[s.typed]; !weighed {
				instructs[s.typed] = isInstruction(s.typed)
			}
			if instructs[s.typed] {
				sentences = append(sentences, s)
			}
		}
	}
	return sentences
}

// recurring returns the keys that are in more than one conversation.
func recurring(all [][]Sentence) map[uint64]bool {
	first, recurs := make(map[uint64]*Prompt, len(all)), map[uint64]bool{}
	for _, own := range all {
		for _, s := range own {
			if earlier := first[s.key]; earlier == nil {
				first[s.key] = s.Prompt
			} else if earlier.conversationID() != s.conversationID() || earlier.File.Conversation.Agent != s.File.Conversation.Agent {
				recurs[s.key] = true
			}
		}
	}
	return recurs
}

// among returns the sentence as it stands among those of its redacted prompt, or "".
func (s Sentence) among(redacted []Sentence) string {
	for _, masked := range redacted {
		if masked.offset < s.offset+len(s.typed) && s.offset < masked.offset+len(masked.typed) {
			return strings.Join(strings.Fields(masked.typed), " ")
		}
	}
	return ""
}

func sentencesOf(p *Prompt) (sentences []Sentence) {
	for sentence := range parse(p.text).Sentences() {
		if kind := sentence.Block.Kind; kind != prose.Heading && kind != prose.Quote {
			sentences = append(sentences, Sentence{Prompt: p, typed: sentence.Text, key: keyOf(sentence.Text), offset: sentence.Start})
		}
	}
	return sentences
}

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

// parse spares the Markdown parser the usual prompt: paragraphs in which each line starts with a letter.
func parse(prompt string) *prose.Text {
	if strings.Contains(prompt, "\r") || lexicon.HasNoBreakSpace(prompt) {
		return prose.Parse(prompt, 0)
	}
	plain, offset := &prose.Text{Source: prompt}, 0
	for paragraph := range strings.SplitSeq(prompt, "\n\n") {
		for line := range strings.SplitSeq(paragraph, "\n") {
			if first, _ := utf8.DecodeRuneInString(line); !unicode.IsLetter(first) {
				return prose.Parse(prompt, 0)
			}
		}
		plain.Blocks = append(plain.Blocks, &prose.Block{Start: offset, End: offset + len(paragraph), Kind: prose.Paragraph})
		offset += len(paragraph) + len("\n\n")
	}
	return plain
}
