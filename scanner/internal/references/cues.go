package references

import (
	"strings"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/internal/lexicon"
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
	names, set := []string{}, [...]bool{c.Conditional, c.Created, c.Destination, c.Example, c.Hedged, c.Negated, c.Placeholder}
	for i, name := range [...]string{"conditional", "created", "destination", "example", "hedged", "negated", "placeholder"} {
		if set[i] {
			names = append(names, name)
		}
	}
	return names
}

// cueReach is how many bytes on each side of a reference can speak of it.
const cueReach = 160

// cuesAround reads the sentence around text[start:end]. Words on the rest of the
// line are as often about something else.
func cuesAround(text string, start, end int) Cues {
	before, after := lexicon.SentenceBefore(text[max(0, start-cueReach):start]), lexicon.SentenceAfter(text[end:min(len(text), end+cueReach)])
	lead, tail := lexicon.Spell(before), lexicon.Spell(after)
	return Cues{
		Example: exampleWords.In(lead) || exampleAfter.In(tail.First(4)) || exampleJustBefore.In(lead.Last(2)) || opensAsSample(before) ||
			strings.Contains(before, "✅") && strings.Contains(text[max(0, start-cueReach):start], "❌"),
		Negated: negatedBefore.In(lexicon.Spell(lastClause(before))) || negatedJustBefore.In(lead.Last(2)) || negatedLastWord.In(lead.Last(1)) ||
			negatedAfter.In(tail.First(8)) || isRuledOut(before) || strings.Contains(before, "❌") || strings.Contains(before, "~~"),
		Hedged:      hedgeWords.In(lead) || hedgeWords.In(tail) || conditionWords.In(lead) && asksIfThere(before, tail),
		Conditional: conditionWords.In(lead) || laterWords.In(lead) || doubtWords.In(lead) || doubtWords.In(tail),
		Created:     createWords.In(lead.Last(4)) || createdAfter.In(tail.First(6)) || createdJustAfter.In(tail.First(2)),
		Destination: createWords.In(lead.Last(8)) || putWords.In(lead.Last(8)),
	}
}

var contrast = lazy.Regexp("(?i)(,|--|—) not( \\pL+){1,3} [`*]*$")

// isRuledOut holds after "use a, not the old".
func isRuledOut(before string) bool {
	return (strings.Contains(before, " not ") || strings.Contains(before, " NOT ")) && contrast().MatchString(before)
}

// asksIfThere tells "if the project has a.ts" from "if you edit a.ts" and "if prices change, see a.ts".
func asksIfThere(before string, tail lexicon.Spelling) bool {
	clause := lexicon.Spell(before[strings.LastIndex(before, ",")+1:])
	return conditionWords.In(clause) && !workWords.In(clause.Last(5)) && !workWords.In(tail.First(2))
}

// opensAsSample says whether a sentence starts with a label such as "Bad:".
func opensAsSample(sentence string) bool {
	label, _, ok := strings.Cut(sentence, ":")
	return ok && len(label) < len("- **Incorrect** ") && exampleTitles.In(lexicon.Spell(label))
}

// cuesOfHeading reads a heading for what it says of its whole section.
func cuesOfHeading(heading string) Cues {
	words := lexicon.Spell(heading)
	return Cues{Example: exampleTitles.In(words), Negated: goneTitles.In(words), Conditional: laterTitles.In(words), Created: plannedTitles.In(words)}
}

// cuesOfLeadIn reads the line before a list or a block for what it says of that.
func cuesOfLeadIn(line string) Cues {
	line = strings.TrimRight(line, "*_ \n")
	if line == "" || !strings.HasSuffix(line, ":") && !strings.HasSuffix(line, "：") && len(line) > 40 {
		return Cues{}
	}
	sentence := lexicon.SentenceBefore(line[max(0, len(line)-cueReach):])
	words := lexicon.Spell(sentence)
	return cuesOfHeading(sentence).or(Cues{
		Example:     exampleWords.In(words),
		Negated:     negatedBefore.In(lexicon.Spell(lastClause(sentence))) || strings.Contains(sentence, "❌"),
		Hedged:      hedgeWords.In(words),
		Conditional: doubtWords.In(words) || namesNeighbour(line),
		Created:     createWords.In(words.Last(4)),
		Destination: createWords.In(words) || putWords.In(words),
	})
}

var neighbourFolder = lazy.Regexp("(?:^|[\\s`(*])\\.\\./(?:[\\w.-]+/|[\\w-]+)(?:[\\s`)*:,：]|$)")

// namesNeighbour says whether a line names a folder such as "../handbook/", where the paths listed under it may be.
// A file, such as "../README.md", holds no paths.
func namesNeighbour(line string) bool {
	return strings.Contains(line, "../") && neighbourFolder().MatchString(line)
}

// warnsOff says whether a comment marks commands as what not to run.
func warnsOff(comment string) bool {
	if comment == "" {
		return false
	}
	words := lexicon.Spell(comment[:min(len(comment), cueReach)])
	return strings.ContainsAny(comment, "❌✗🚫") || wrongLabels.In(words.First(1)) || forbiddingWords.In(words.First(3))
}

// lastClause leaves out "Do not use a" from "Do not use a; use b".
func lastClause(sentence string) string {
	for _, mark := range []string{";", "；", "—", " - ", "→", "->", " | ", ")", ", use ", "(use ", "(Use ", " but ", " with ", " by ", " in favo", "` to ", "，"} {
		if strings.Contains(sentence, mark) { // many times faster than LastIndex, and mostly false
			sentence = sentence[strings.LastIndex(sentence, mark)+len(mark):]
		}
	}
	return sentence
}
