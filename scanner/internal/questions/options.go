// Package questions finds the answers that a skill spells out for a multiple-choice question.
package questions

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/internal/markdown"
)

// questionTool is the tool with which a skill puts a multiple-choice question.
const questionTool = "ask_question"

const optionsWord = `\b(?:options|choices|opciones|optionen|opções|lựa chọn)|选项|選項|選択肢`

// OptionList is the answers that one question offers.
type OptionList struct {
	// Start and End are the offsets of the "options" key, or else of the first option.
	Start, End int
	Options    []Option
}

// Option is one answer.
type Option struct {
	// Label is the answer without markup, numbering, "(Recommended)" or description.
	Label      string
	Start, End int
}

var (
	// The key, however it is dressed: **Options (one):**, `options`:, "options":, options= or "with the options".
	optionsKey = lazy.Regexp("(?i)(" + optionsWord + ")[*_`\"']*[ \t]*(?:\\([^()\n]*\\)[*_]*)?[:=：][*_`]*|\\bwith (?:the |these )?(options|choices) ")
	// A line that holds nothing but the key, and so introduces a list.
	optionsLabel = lazy.Regexp("(?i)^[*_`\"']*(?:answer |the )?(?:" + optionsWord + ")[*_`\"']*(?: ?\\(.*\\))?[*_`:：]*$")
	listedOption = lazy.Regexp(`^([ \t]*)- +(\S.*)`)
	// "A) Rebase" is no list to Markdown.
	letteredOption = lazy.Regexp(`^[*_]*[(\[]?[A-Za-z][).\]][*_]* +\S`)
	// The first cell of a table's row.
	firstCell = lazy.Regexp(`^\| *([^|]*?) *\|`)
)

// optionFinder walks one document.
type optionFinder struct {
	doc   *markdown.Document
	text  string
	lines []contextLine
	// firstNamed is the offset of the first line that asks for the tool.
	firstNamed int
	lists      []OptionList
}

// NamesTool is a quick test that a text must pass to hold any options.
func NamesTool(text string) bool { return strings.Contains(text, questionTool) }

// OptionLists returns the options that a document spells out for ask_question, in order, with offsets as written.
// Options that are built at run time, or shown as what not to do, are left out.
func OptionLists(doc *markdown.Document) []OptionList {
	if !NamesTool(doc.Body()) {
		return nil
	}
	f := &optionFinder{doc: doc, text: doc.Text}
	f.readContext()
	doc.Blocks(f.visit)
	slices.SortStableFunc(f.lists, func(a, b OptionList) int { return a.Start - b.Start })
	return f.lists
}

func (f *optionFinder) visit(node ast.Node) {
	if list, ok := node.(*ast.List); ok {
		f.readList(list)
		return
	}
	lines := node.Lines()
	if lines.Len() == 0 || strings.HasPrefix(f.segment(lines.At(0)), "<!--") {
		return
	}
	start, end := lines.At(0).Start, lines.At(lines.Len()-1).Stop
	if !markdown.IsVerbatim(node) {
		f.readKeys(start, end, false)
		f.readLettered(node)
		f.readTable(node)
		return
	}
	// Much code has "options". A call has a question too, or is introduced as one.
	from := start
	if intro := lastParagraph(node.PreviousSibling()); len(intro) > 0 {
		from = intro[0].Start
		if last := intro[len(intro)-1]; f.isKey(last) {
			values := &optionReader{text: f.text[:end], at: start}
			f.add(OptionList{Start: last.Start, End: last.Start + len(f.segment(last)), Options: values.read()})
		}
	}
	if call := f.text[min(from, start):end]; strings.Contains(call, questionTool) || questionKey().MatchString(call) {
		f.readKeys(start, end, true)
	}
}

// readKeys finds the options that follow a key: an array, a row of quoted
// strings or, in code, a YAML list.
func (f *optionFinder) readKeys(start, end int, code bool) {
	read := start
	for _, match := range optionsKey().FindAllStringSubmatchIndex(f.text[start:end], -1) {
		key := OptionList{Start: start + max(match[2], match[4]), End: start + max(match[3], match[5])}
		if key.Start < read || !f.belongsToTool(key.Start) {
			continue
		}
		values := &optionReader{text: f.text[:end], at: start + match[1]}
		if key.Options = values.read(); key.Options == nil && code {
			key.Options = f.yamlOptions(start+match[1], end)
		}
		read = values.at
		f.add(key)
	}
}

func (f *optionFinder) yamlOptions(start, end int) (options []Option) {
	rest, items, _ := strings.Cut(f.text[start:end], "\n")
	if strings.TrimSpace(rest) != "" {
		return nil
	}
	at, indent := start+len(rest)+1, -1
	for line := range strings.Lines(items) {
		match := listedOption().FindStringSubmatchIndex(line)
		depth := len(line) - len(strings.TrimLeft(line, " \t"))
		switch {
		case match != nil && (indent < 0 || depth == indent):
			indent = depth
			options = append(options, f.option(at+match[4], at+match[5]))
		case indent < 0 || depth <= indent:
			return options
		}
		at += len(line)
	}
	return options
}

// readList takes a Markdown list for options when what introduces it says so.
func (f *optionFinder) readList(list *ast.List) {
	var items []text.Segment
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		if first := item.FirstChild(); first != nil && first.Lines().Len() > 0 {
			items = append(items, first.Lines().At(0))
		}
	}
	f.readItems(lastParagraph(list.PreviousSibling()), items)
}

func (f *optionFinder) readLettered(paragraph ast.Node) {
	lines := markdown.Lines(paragraph)
	first := len(lines)
	for first > 0 && letteredOption().MatchString(f.segment(lines[first-1])) {
		first--
	}
	intro := lines[:first]
	if first == 0 {
		intro = lastParagraph(paragraph.PreviousSibling())
	}
	f.readItems(intro, lines[first:])
}

// readTable takes the first column of a table that is headed "Option".
func (f *optionFinder) readTable(paragraph ast.Node) {
	const headLines = 2
	var cells []text.Segment
	for _, line := range markdown.Lines(paragraph) {
		match := firstCell().FindStringSubmatchIndex(f.text[line.Start:line.Stop])
		if match == nil {
			return
		}
		cells = append(cells, text.NewSegment(line.Start+match[2], line.Start+match[3]))
	}
	if len(cells) > headLines && strings.EqualFold(f.segment(cells[0]), "option") {
		f.readItems(lastParagraph(paragraph.PreviousSibling()), cells[headLines:])
	}
}

// isKey says whether a line holds only the key of the tool's options.
func (f *optionFinder) isKey(line text.Segment) bool {
	return optionsLabel().MatchString(f.segment(line)) && f.belongsToTool(line.Start)
}

func (f *optionFinder) readItems(intro, items []text.Segment) {
	// Items called "Option 1" may share their list with the call's other arguments.
	unnamed := func(item text.Segment) bool { return !namedOption().MatchString(f.segment(item)) }
	if named := slices.DeleteFunc(slices.Clone(items), unnamed); len(named) > 1 {
		items = named
	}
	if len(intro) == 0 || len(items) < 2 {
		return
	}
	var list OptionList
	var written []string
	for _, item := range items {
		written = append(written, f.segment(item))
		list.Options = append(list.Options, f.option(item.Start, item.Stop))
	}
	list.Start, list.End = list.Options[0].Start, list.Options[0].End
	switch last := intro[len(intro)-1]; {
	case f.isKey(last) && allItems(written, quotedItem().MatchString):
		f.add(list)
	case slices.ContainsFunc(written, notAnAnswer().MatchString):
	case f.isKey(last), !optionsLabel().MatchString(f.segment(last)) && f.offers(f.text[intro[0].Start:last.Stop], last.Start, written):
		f.add(list)
	}
}

// lastParagraph returns the lines of prose with which a block ends.
func lastParagraph(block ast.Node) []text.Segment {
	for block != nil && block.LastChild() != nil && block.LastChild().Type() == ast.TypeBlock {
		block = block.LastChild()
	}
	if block == nil || markdown.IsVerbatim(block) {
		return nil
	}
	return markdown.Lines(block)
}

func (f *optionFinder) add(list OptionList) {
	list.Options = slices.DeleteFunc(list.Options, func(o Option) bool { return o.Label == "" })
	if len(list.Options) > 1 && !f.isCounterExample(list.Start) {
		list.Start, list.End = f.doc.Written(list.Start), f.doc.Written(list.End)
		for i, o := range list.Options {
			list.Options[i].Start, list.Options[i].End = f.doc.Written(o.Start), f.doc.Written(o.End)
		}
		f.lists = append(f.lists, list)
	}
}

func (f *optionFinder) option(start, end int) Option {
	written := strings.TrimRight(f.text[start:end], " \t\n")
	return Option{Label: optionLabel(written), Start: start, End: start + len(written)}
}

func (f *optionFinder) segment(s text.Segment) string {
	return strings.TrimSpace(f.text[s.Start:s.Stop])
}
