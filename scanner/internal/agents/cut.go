package agents

import (
	"cmp"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/markdown"
)

const limitFileBytes = "file_bytes"

// cutBytes ends an item's text at the last line end within limit bytes.
func (it *item) cutBytes(limit int) {
	if len(it.text) > limit {
		it.cutAt(strings.LastIndexByte(it.text[:limit], '\n')+1, facts.Cut{Size: len(it.text), Limit: limit, Unit: "bytes"})
	}
}

func (it *item) cutLines(limit int) {
	kept, size := 0, 0
	for line := range strings.Lines(it.text) {
		if size++; size <= limit {
			kept += len(line)
		}
	}
	it.cutAt(kept, facts.Cut{Size: size, Limit: limit, Unit: "lines"})
}

func (it *item) cutCharacters(limit int) {
	if size := utf8.RuneCountInString(it.text); size > limit {
		it.cutAt(len(firstCharacters(it.text, limit)), facts.Cut{Size: size, Limit: limit, Unit: "characters"})
	}
}

// cutUnits ends an item's text at the last line end within limit UTF-16 units, which JavaScript calls characters.
func (it *item) cutUnits(limit int) {
	size, kept, fits := 0, 0, 0
	for offset, r := range strings.TrimRight(it.text, " \t\r\n") {
		if size <= limit {
			if fits = offset; r == '\n' {
				kept = offset + 1
			}
		}
		size += utf16.RuneLen(r)
	}
	if size > limit {
		it.cutAt(cmp.Or(kept, fits), facts.Cut{Size: size, Limit: limit, Unit: "characters", Certain: true})
	}
}

// cutMiddle keeps half of limit bytes at each end of an item's text.
func (it *item) cutMiddle(limit int) {
	whole, size := it.text, len(strings.TrimRight(it.text, " \t\r\n"))
	if size <= limit {
		return
	}
	resume := size - (limit - limit/2)
	it.text = whole[:resume]
	it.cutAt(limit/2, facts.Cut{Size: size, Limit: limit, Unit: "bytes"})
	if it.text = whole; it.Cut != nil {
		it.tail, it.Cut.ResumeLine = len(whole)-resume, it.lineAt(resume-1)+1
	}
}

func firstCharacters(text string, limit int) string {
	for offset := range text {
		if limit--; limit < 0 {
			return text[:offset]
		}
	}
	return text
}

// cutAt records the loss of the text from offset kept on, unless that is only
// line ends or an earlier cut has taken it.
func (it *item) cutAt(kept int, cut facts.Cut) {
	lost := it.text[kept:]
	if strings.Trim(lost, "\r\n") == "" || it.Activation == facts.Never || it.Cut != nil && it.Cut.KeptBytes <= kept {
		return
	}
	// A line that loses only its line end is whole.
	if kept > 0 && it.text[kept-1] != '\n' {
		lost = strings.TrimPrefix(strings.TrimPrefix(lost, "\r"), "\n")
	}
	cut.Line, cut.KeptBytes = it.lineAt(len(it.text)-len(lost)), kept
	cut.LostLines = strings.Count(strings.TrimRight(lost, "\r\n"), "\n") + 1
	// Nobody has seen what happens to a file that the agent opens by itself.
	cut.Certain = (cut.Certain || cut.Unit != "characters") && (it.Activation == facts.Always || it.Activation == facts.OnGlob)
	cut.LostHeadings = headingsFrom(it.text, kept)
	// A fence that is never closed turns the rest of a file into code, but not to its author.
	if cut.LostHeadings == nil && endsInFence(it.text) {
		cut.LostHeadings = headingsFrom(lost, 0)
	}
	it.Cut = &cut
}

func headingsFrom(text string, offset int) (titles []string) {
	for _, heading := range markdown.Parse(text).Headings() {
		if heading.Start >= offset {
			titles = append(titles, heading.Text)
		}
	}
	return titles
}

// endsInFence tries whether a heading added at the end would be one.
func endsInFence(text string) bool { return headingsFrom(text+"\n\n# end\n", len(text)) == nil }

// lineAt returns the line of the item's own file from which an offset of its text comes.
func (it *item) lineAt(offset int) int {
	from := mark{line: 1, inlined: true}
	for _, m := range it.marks {
		if m.offset <= offset {
			from = m
		}
	}
	if from.inlined {
		return from.line
	}
	return from.line + strings.Count(it.text[from.offset:offset], "\n")
}

// kept is the text that reaches the model.
func (it *item) kept() string {
	if it.Cut != nil && it.Cut.Certain {
		return it.text[:it.Cut.KeptBytes] + it.text[len(it.text)-it.tail:]
	}
	return it.text
}
