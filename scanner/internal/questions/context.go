package questions

import (
	"slices"
	"sort"
	"strings"

	"github.com/yuin/goldmark/ast"

	"agy-audit/internal/lazy"
)

// How far a word's meaning carries, in lines that are not blank.
const (
	toolReach     = 12
	questionReach = 4
	// Items called "Option 1" say what they are, so the tool may be named further up.
	numberedReach = 40
	outOfReach    = 1 << 20
)

// longestLabel is the number of words above which an item reads as an instruction.
const longestLabel = 6

var (
	toolForbidden = lazy.Regexp(`(?i)\b(?:never|not|don't|without|avoid|instead of|rather than)\W+(?:(?:ever|call|use|us|invoke|invok|trigger|the|tool)(?:ing)?\W+)*` + questionTool)
	otherTool     = lazy.Regexp(`AskUserQuestion|AskQuestion|ask_user\b|ask_followup_question|request_user_input`)
	questionKey   = lazy.Regexp("(?i)\\b(?:questions?|is_?multi_?select)\\b[ \\d*_`\"']*[:=]|^#+ question[ \\d]*$")

	// A label opens a line or a table cell, behind any markup or comment sign.
	badLabel = lazy.Regexp(`(?i)[❌✗✘🚫⛔👎][^\pL]*$|(?:^|\|)[^\pL]*(?:[❌✗✘🚫⛔👎]|` +
		`(?:bad|wrong|incorrect|anti-?patterns?|counter-?examples?|(?:common )?(?:mistakes?|pitfalls?))(?: examples?| usage| \d+)?[*_ ]*(?:[:(–—-]|$)|` +
		`(?:don'?t|do not|avoid|never|what not to do)(?: do| write)?(?: this)?[*_ ]*(?::|$))|` +
		`\b(?:never|not|don't|avoid)\b[^.:;()]*\b(?:like this|such as|as in|the following)\b|\b(?:is|are) (?:wrong|bad|incorrect)[*_]*:|` +
		`\b(?:never|not|don't|avoid)\W+(?:add|include|including|offer|list|provide|use|using)[^.,:;()]*\b(?:options|choices)\b[^.,:;()]*:`)
	goodLabel = lazy.Regexp(`(?i)[✅✓✔👍]|(?:^|\|)[^\pL]*(?:good|right|correct|better|instead|do(?: this)?[*_]*:)(?:\PL|$)|\binstead[*_]*:`)

	offerWords = lazy.Regexp(`(?i)\b(?:choose|pick|select)\b.*:\W*$|\b(?:options|choices|(?:choose|pick|select) (?:from|between|one)|offer(?:ing)?|menu|one of|opciones|optionen)\b|opções|lựa chọn|选项|選項|選択肢|вариант`)
	askWords   = lazy.Regexp(`(?i)\b(?:what|which|how|where|whether)\b|` + questionTool + `\W*(?:tool\W*)?(?:with\W*)?$`)
	stepWords  = lazy.Regexp(`(?i)\b(?:steps|then|afterwards?|rules|guidelines|checklist|procedure|questions|do the following|follow|collect|gather|make sure|ensure)\b|\b(?:when|if|must|should)\W*$`)
	asksAloud  = lazy.Regexp(`[?？][^\pL\pN]*$`)
	// An item that is an argument, a question or advice, and so no answer.
	notAnAnswer = lazy.Regexp("(?i)" + questionTool + `|[?？]\W*$|^\W*?--?[a-z]|^\W*(?:(?:question|options|header)\W*:|is_?multi|(?:if|when|wait for|then|finally) |(?:never|always|do not|don't) (?:add|include|offer|list|put|place|prefix|number))`)
	namedOption = lazy.Regexp(`(?i)^\W*option \w{1,2}\b`)
	quotedItem  = lazy.Regexp("^`?[\"“].*[\"”]`?,?$")
	// An item with answers of its own, as in "Ratio: 1:1, 16:9, 4:3", is a question.
	ownAnswers   = lazy.Regexp(`: (?:[^ ,]+(?: [^ ,]+)?, ){2}`)
	pointsAtList = lazy.Regexp(`(?i)[:：?？][^\pL\pN]*$|\b(?:these|following|below)\b`)
	namesOptions = lazy.Regexp(`(?i)` + optionsWord)
	sentenceStop = lazy.Regexp(`[.!]\s+`)
)

// contextLine is what the text down to one line says of the lines after it.
type contextLine struct {
	start int
	// The distances up to the last line that names the tool, and that holds a question.
	// A heading puts sinceToolInSection out of reach.
	sinceTool, sinceToolInSection, sinceQuestion int
	// bad is true under a label or heading such as "Bad:", and badFrom is where that starts on this line.
	bad     bool
	badFrom int
}

// readContext notes, line by line, which tool is being spoken of, and in what tone.
func (f *optionFinder) readContext() {
	headings, blocks := f.blockStarts(f.doc.Root())
	now := contextLine{start: f.doc.BodyStart, sinceTool: outOfReach, sinceToolInSection: outOfReach, sinceQuestion: outOfReach}
	var tone exampleTone
	f.firstNamed = -1
	for line := range strings.Lines(f.doc.Body()) {
		if words := strings.TrimSpace(line); words != "" {
			now.advance(words, headings[now.start] > 0)
			now.bad, now.badFrom = tone.advance(line, headings[now.start], blocks[now.start])
		}
		if now.sinceTool == 0 && f.firstNamed < 0 {
			f.firstNamed = now.start
		}
		f.lines = append(f.lines, now)
		now.start += len(line)
	}
}

// blockStarts gives the level of each heading, and the start of each outermost
// block, by the offset of their lines.
func (f *optionFinder) blockStarts(root ast.Node) (headings map[int]int, blocks map[int]bool) {
	headings, blocks = map[int]int{}, map[int]bool{}
	for block := root.FirstChild(); block != nil; block = block.NextSibling() {
		first := block
		for first.Lines().Len() == 0 && first.FirstChild() != nil {
			first = first.FirstChild()
		}
		if first.Lines().Len() == 0 {
			continue
		}
		start := strings.LastIndexByte(f.text[:first.Lines().At(0).Start], '\n') + 1
		blocks[start] = true
		if heading, ok := block.(*ast.Heading); ok {
			headings[start] = heading.Level
		}
	}
	return headings, blocks
}

func (c *contextLine) advance(line string, heading bool) {
	c.sinceTool++
	c.sinceToolInSection++
	c.sinceQuestion++
	if heading {
		c.sinceToolInSection = outOfReach
	}
	named := strings.Count(line, questionTool)
	switch {
	case named > 0 && named > len(toolForbidden().FindAllString(line, -1)):
		c.sinceTool, c.sinceToolInSection = 0, 0
	case named > 0 || otherTool().MatchString(line) && c.sinceToolInSection > 2:
		c.sinceTool, c.sinceToolInSection = outOfReach, outOfReach
	}
	if questionKey().MatchString(line) {
		c.sinceQuestion = 0
	}
}

// exampleTone follows the labels that set bad examples apart from good ones.
type exampleTone struct {
	// section is the level of the heading that opened a section of bad examples.
	section int
	// blocks is how many more block starts a bad label outlasts, plus one.
	blocks int
}

func (t *exampleTone) advance(line string, heading int, newBlock bool) (bad bool, from int) {
	if heading > 0 && heading <= t.section {
		t.section = 0
	}
	if newBlock {
		t.blocks--
	}
	words := strings.TrimRight(line, " \t\n")
	label := badLabel().FindStringIndex(words)
	switch {
	case label != nil && heading > 0:
		t.section = heading
	case label != nil:
		t.blocks = 1
		if strings.HasSuffix(strings.TrimRight(words, "*_"), ":") || len(strings.Fields(words)) <= longestLabel/2 {
			t.blocks = 2 // a label that stands alone is about the next block
		}
		return true, label[0]
	case goodLabel().MatchString(words):
		*t = exampleTone{}
	case heading > 0:
		t.blocks = 0
	}
	return t.section > 0 || t.blocks > 0, 0
}

func (f *optionFinder) lineAt(offset int) contextLine {
	return f.lines[sort.Search(len(f.lines), func(i int) bool { return f.lines[i].start > offset })-1]
}

func (f *optionFinder) isCounterExample(offset int) bool {
	line := f.lineAt(offset)
	return line.bad && offset-line.start >= line.badFrom
}

// belongsToTool says whether an "options" key at this offset is the tool's.
func (f *optionFinder) belongsToTool(offset int) bool {
	line := f.lineAt(offset)
	return line.sinceToolInSection <= toolReach ||
		line.sinceQuestion <= questionReach && (line.sinceTool < outOfReach || f.toolFollows(offset))
}

// toolFollows says whether the first tool that the text names is this one, a little further down.
func (f *optionFinder) toolFollows(offset int) bool {
	const mostBytes = 500
	return offset < f.firstNamed && f.firstNamed-offset <= mostBytes && !otherTool().MatchString(f.text[f.doc.BodyStart:f.firstNamed])
}

// offers tells a list of answers from one of steps or advice, when no key says which it is.
func (f *optionFinder) offers(intro string, offset int, items []string) bool {
	line := f.lineAt(offset)
	if allItems(items, namedOption().MatchString) {
		return line.sinceTool <= numberedReach
	}
	if line.sinceToolInSection > toolReach {
		return false
	}
	sentences := sentenceStop().Split(strings.TrimRight(intro, ". \n"), -1)
	last := sentences[len(sentences)-1]
	switch {
	case readsAsSteps(last, items):
		return false
	case asksAloud().MatchString(last):
		// An author also asks a question to answer it, in whole sentences.
		return line.sinceQuestion == 0 || strings.Contains(intro, questionTool) ||
			line.sinceToolInSection <= questionReach && allItems(items, isShortLabel)
	case line.sinceToolInSection > questionReach || stepWords().MatchString(afterTool(last)):
		return false
	case offerWords().MatchString(last) || allItems(items, letteredOption().MatchString):
		return true
	}
	return strings.Contains(last, questionTool) && askWords().MatchString(last) && allItems(items, isShortLabel)
}

// readsAsSteps holds for a list that nothing marks as answers, when its introduction does
// not point at it, or its items are whole sentences.
func readsAsSteps(intro string, items []string) bool {
	if allItems(items, letteredOption().MatchString) || slices.ContainsFunc(items, optionAdvice().MatchString) {
		return false
	}
	sentences := allItems(items, func(item string) bool { return strings.HasSuffix(item, ".") })
	return !pointsAtList().MatchString(intro) || sentences && !namesOptions().MatchString(intro) || allItems(items, ownAnswers().MatchString)
}

// afterTool drops what leads up to the tool's name, such as "Then call".
func afterTool(sentence string) string {
	return sentence[max(strings.LastIndex(sentence, questionTool), 0):]
}

func isShortLabel(item string) bool {
	return !strings.HasSuffix(item, ".") && len(strings.Fields(optionLabel(item))) <= longestLabel
}

func allItems(items []string, holds func(string) bool) bool {
	return !slices.ContainsFunc(items, func(item string) bool { return !holds(item) })
}
