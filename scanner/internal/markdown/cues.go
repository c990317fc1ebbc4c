package markdown

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Cues are signs that a text does not claim that what it names is there.
type Cues struct {
	// Example: "e.g. src/a.ts", or under a heading such as "Examples".
	Example bool
	// Placeholder: the path is a pattern or a template, such as pkg/<name> or docs/*.md.
	Placeholder bool
	// Negated: it is said to be gone, or is not to be used or made. "Never edit" is not that.
	Negated bool
	// Hedged: "if it exists".
	Hedged bool
	// Conditional: the sentence holds only at times, as in "if prices change, update a.ts".
	Conditional bool
	// Created: it is to be made, or a program makes it.
	Created bool
	// Destination: something is to be put there, so it may or may not be there yet.
	Destination bool
}

func (c Cues) or(d Cues) Cues {
	return Cues{
		c.Example || d.Example, c.Placeholder || d.Placeholder, c.Negated || d.Negated, c.Hedged || d.Hedged,
		c.Conditional || d.Conditional, c.Created || d.Created, c.Destination || d.Destination,
	}
}

// Names lists the cues that are set, sorted. It is never nil.
func (c Cues) Names() []string {
	names := []string{}
	for name, set := range map[string]bool{
		"example": c.Example, "placeholder": c.Placeholder, "negated": c.Negated, "hedged": c.Hedged,
		"conditional": c.Conditional, "created": c.Created, "destination": c.Destination,
	} {
		if set {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// cueReach is how many bytes on each side of a reference can speak of it.
const cueReach = 160

// cuesAround reads the sentence around text[start:end]. Words on the rest of the
// line are as often about something else.
func cuesAround(text string, start, end int) Cues {
	before, after := sentenceBefore(text[max(0, start-cueReach):start]), sentenceAfter(text[end:min(len(text), end+cueReach)])
	lead, tail := cueWords(before), cueWords(after)
	return Cues{
		Example: exampleWords.in(lead) || exampleAfter.in(firstWords(tail, 4)) || exampleJustBefore.in(lastWords(lead, 2)) || opensAsSample(before),
		Negated: negatedBefore.in(cueWords(lastClause(before))) || negatedJustBefore.in(lastWords(lead, 2)) || negatedLastWord.in(lastWords(lead, 1)) ||
			negatedAfter.in(firstWords(tail, 8)) || strings.Contains(before, "❌") || strings.Contains(before, "~~"),
		Hedged:      hedgeWords.in(lead) || hedgeWords.in(tail) || conditionWords.in(lead) && asksIfThere(before, tail),
		Conditional: conditionWords.in(lead) || doubtWords.in(lead) || doubtWords.in(tail),
		Created:     createWords.in(lastWords(lead, 4)) || createdAfter.in(firstWords(tail, 6)) || createdJustAfter.in(firstWords(tail, 2)),
		Destination: createWords.in(lastWords(lead, 8)) || putWords.in(lastWords(lead, 8)),
	}
}

// asksIfThere tells "if the project has a.ts" from "if you edit a.ts" and "if prices change, see a.ts".
func asksIfThere(before, tail string) bool {
	clause := cueWords(before[strings.LastIndex(before, ",")+1:])
	return conditionWords.in(clause) && !workWords.in(lastWords(clause, 5)) && !workWords.in(firstWords(tail, 2))
}

// opensAsSample says whether a sentence starts with a label such as "Bad:".
func opensAsSample(sentence string) bool {
	label, _, ok := strings.Cut(sentence, ":")
	return ok && len(label) < len("- **Incorrect** ") && exampleTitles.in(cueWords(label))
}

// cuesOfHeading reads a heading for what it says of its whole section.
func cuesOfHeading(heading string) Cues {
	words := cueWords(heading)
	return Cues{Example: exampleTitles.in(words), Negated: goneTitles.in(words), Conditional: laterTitles.in(words), Created: plannedTitles.in(words)}
}

// cuesOfLeadIn reads the line before a list or a block for what it says of that.
func cuesOfLeadIn(line string) Cues {
	line = strings.TrimRight(line, "*_ \n")
	if line == "" || !strings.HasSuffix(line, ":") && !strings.HasSuffix(line, "：") && len(line) > 40 {
		return Cues{}
	}
	sentence := sentenceBefore(line[max(0, len(line)-cueReach):])
	words := cueWords(sentence)
	return cuesOfHeading(sentence).or(Cues{
		Example:     exampleWords.in(words),
		Negated:     negatedBefore.in(cueWords(lastClause(sentence))) || strings.Contains(sentence, "❌"),
		Hedged:      hedgeWords.in(words),
		Conditional: doubtWords.in(words),
		Created:     createWords.in(lastWords(words, 4)),
		Destination: createWords.in(words) || putWords.in(words),
	})
}

var sentenceEnds = []string{". ", "! ", "? ", "。", "！", "？"}

// sentenceBefore returns the part of a sentence that ends the text. It follows a wrapped line.
func sentenceBefore(text string) string {
	for i := len(text); i > 0; {
		if i = strings.LastIndexByte(text[:i], '\n'); i >= 0 && !isWrapped(text[:i], text[i+1:]) {
			text = text[i+1:]
			break
		}
	}
	for i := len(text) - 1; i > 0; i-- {
		if size := sentenceEndAt(text, i); size > 0 {
			return text[i+size:]
		}
	}
	return text
}

// sentenceAfter returns the part of a sentence that starts the text.
func sentenceAfter(text string) string {
	for i := range len(text) {
		if sentenceEndAt(text, i) > 0 || text[i] == '\n' && !isWrapped(text[:i], text[i+1:]) {
			return text[:i]
		}
	}
	return text
}

// sentenceEndAt returns the length of the full stop at text[i], or 0.
func sentenceEndAt(text string, i int) int {
	for _, end := range sentenceEnds {
		if text[i] == end[0] && strings.HasPrefix(text[i:], end) && !endsInAbbreviation(text[:i]) {
			return len(end)
		}
	}
	return 0
}

func endsInAbbreviation(text string) bool {
	word := strings.ToLower(text[strings.LastIndexAny(text, " (*_\n")+1:])
	return slices.Contains(abbreviations, word)
}

var abbreviations = strings.Fields("e.g eg i.e ex z.b z b p ej vd vs")

// isWrapped says whether a line break falls inside a sentence.
func isWrapped(above, below string) bool {
	last, _ := utf8.DecodeLastRuneInString(above)
	next, _ := utf8.DecodeRuneInString(strings.TrimLeft(below, " "))
	line := above[strings.LastIndexByte(above, '\n')+1:]
	return (unicode.IsLetter(last) || last == ',' || last == '`' || strings.HasSuffix(above, "e.g.")) &&
		(unicode.IsLower(next) || next == '`' || next == '(') &&
		!strings.Contains(line, "```") && !strings.HasPrefix(line, "#") && !strings.Contains(below[:min(len(below), 8)], "```")
}

// lastClause leaves out "Do not use a" from "Do not use a; use b".
func lastClause(sentence string) string {
	for _, mark := range []string{";", "；", "—", " - ", "→", "->", " | ", ")", ", use ", " but ", " with ", " by ", " in favo", "` to ", "，"} {
		if i := strings.LastIndex(sentence, mark); i >= 0 {
			sentence = sentence[i+len(mark):]
		}
	}
	return sentence
}

// cueWords spells text as lower-case words, each between spaces. Paths are left out,
// so that src/old/a.ts says nothing of its neighbour.
func cueWords(text string) string {
	var words strings.Builder
	words.WriteByte(' ')
	for field := range strings.FieldsSeq(strings.ToLower(text)) {
		if strings.Contains(field, "/") && !strings.ContainsFunc(field, isUnspaced) {
			words.WriteString("_ ")
			continue
		}
		for word := range strings.FieldsFuncSeq(field, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) }) {
			words.WriteString(word)
			words.WriteByte(' ')
		}
	}
	return words.String()
}

func firstWords(words string, n int) string {
	for i := 1; i < len(words); i++ {
		if words[i] == ' ' {
			if n--; n == 0 {
				return words[:i+1]
			}
		}
	}
	return words
}

func lastWords(words string, n int) string {
	for i := len(words) - 2; i > 0; i-- {
		if words[i] == ' ' {
			if n--; n == 0 {
				return words[i:]
			}
		}
	}
	return words
}
