package fix

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"agy-audit/cmd/agy-audit/internal/edit"
	"agy-audit/internal/text"
	"agy-audit/scanner"
	"agy-audit/scanner/facts"
)

// passage is the lines of a file that are to be moved or deleted.
type passage struct {
	facts.Part
	file    facts.File
	outline facts.Outline
}

// findPassage takes the smallest part that holds a line. With through, it goes on to the end of that line's
// part, and may also start or end within a paragraph.
func findPassage(file facts.File, line, through int) (p passage, err error) {
	p = passage{file: file, outline: scanner.Outline(file.Text)}
	if p.Part, err = p.partAt(line); err != nil || through == 0 {
		return p, err
	}
	if through < line {
		return p, fmt.Errorf("--through %d lies before line %d", through, line)
	}
	last, err := p.partAt(through)
	if p.Kind == "paragraph" {
		p.Line = line
	}
	if p.EndLine = last.EndLine; last.Kind == "paragraph" {
		p.EndLine = through
	}
	return p, err
}

func (p passage) partAt(line int) (facts.Part, error) {
	for _, part := range slices.Backward(p.outline.Parts) {
		if part.Line == line || part.Line < line && line <= part.EndLine && part.Kind != "section" {
			return part, nil
		}
	}
	return facts.Part{}, fmt.Errorf(`no section, list item or paragraph is at line %d: see "agy-audit context --sections %s"`, line, p.file.Path)
}

func (p passage) holds(line int) bool { return p.Line <= line && line <= p.EndLine }

// titles returns the headings in the passage or, if it starts with none, its first words and then those.
func (p passage) titles() (titles []string) {
	if p.Kind != "section" {
		words := strings.Fields(strings.TrimLeft(strings.Split(p.file.Text, "\n")[p.Line-1], " \t-*+>`.)0123456789"))
		titles = append(titles, cmp.Or(strings.TrimRight(strings.Join(words[:min(len(words), 8)], " "), ".,:;"), "Notes"))
	}
	for _, part := range p.outline.Parts {
		if part.Title != "" && p.holds(part.Line) {
			titles = append(titles, part.Title)
		}
	}
	if len(titles) == 0 {
		return []string{"Notes"}
	}
	return titles
}

// name is for a file or a skill: a few words of the first title, in lower-case ASCII.
func (p passage) name() string {
	words := strings.FieldsFunc(strings.ToLower(p.titles()[0]), func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	name := strings.Join(words[:min(len(words), 4)], "-")
	return cmp.Or(strings.TrimRight(name[:min(len(name), 48)], "-"), "notes")
}

// description tells an agent when to read the passage.
func (p passage) description() string {
	const most = 300
	return text.Clip("Read this when the task touches: "+strings.Join(p.titles(), "; "), most)
}

// cut puts lines in the place of the passage. Where none are, it leaves no two blank lines in a row, nor one at either end.
func (p passage) cut(source *edit.Text, lines []edit.Line) {
	blank := func(line int) bool { return strings.TrimSpace(source.Copy(line, line)[0].String()) == "" }
	first, last := p.Line, p.EndLine
	for len(lines) == 0 && last < source.Len() && blank(last+1) && (first == max(p.file.BodyLine, 1) || blank(first-1)) {
		last++
	}
	for len(lines) == 0 && last == source.Len() && first > 1 && blank(first-1) {
		first--
	}
	source.Splice(first, last, lines)
}

// isWholeRule says whether the passage is all that a rule says, so that its file can go.
func (p passage) isWholeRule() bool {
	parts := p.outline.Parts
	return p.file.Kind == facts.KindRule && p.Line <= parts[0].Line && !slices.ContainsFunc(parts, func(part facts.Part) bool { return part.EndLine > p.EndLine })
}

// withTitle widens the passage to the whole rule, if only the rule's title would stay behind.
func (p passage) withTitle() passage {
	whole, title := p, p.outline.Parts[0]
	whole.Kind, whole.Line = title.Kind, title.Line
	if title.Kind != "section" || title.Line >= p.Line || !whole.isWholeRule() {
		return p
	}
	if between := strings.Split(p.file.Text, "\n")[title.Line : p.Line-1]; strings.TrimSpace(strings.Join(between, "")) != "" {
		return p
	}
	return whole
}

// lift returns the passage's lines as they must read in another file, and makes the links of the rest follow it.
// source is the passage's file, and spare a second copy of that.
func (p passage) lift(source, spare *edit.Text, relink relinker) ([]edit.Line, error) {
	leaves := map[string]bool{}
	for _, part := range slices.Backward(p.outline.Parts) {
		if part.Title != "" {
			leaves[anchorOf(part.Title)] = p.holds(part.Line)
		}
	}
	lines := strings.Split(strings.ToLower(p.file.Text), "\n")
	moved, kept := strings.Join(lines[p.Line-1:p.EndLine], "\n"), strings.Join(slices.Concat(lines[:p.Line-1], lines[p.EndLine:]), "\n")
	// A definition is needed wherever its label is used.
	var going, anchors []facts.Link
	var taken, left []edit.Line
	for _, link := range p.outline.Links {
		label := "[" + strings.ToLower(link.Defines) + "]"
		if link.Defines != "" && p.holds(link.Line) && strings.Contains(kept, label) {
			left = append(left, source.Copy(link.Line, link.Line)...)
		}
		if p.holds(link.Line) || link.Defines != "" && strings.Contains(moved, label) {
			going = append(going, link)
		} else if strings.HasPrefix(link.Target, "#") {
			anchors = append(anchors, link)
		}
	}
	back := relinker{from: relink.to, to: relink.from, follows: func(anchor string) bool { return leaves[anchor] }}
	relink.follows = func(anchor string) bool { goes, known := leaves[anchor]; return known && !goes }
	if err := cmp.Or(spare.Replace(relink.edits(going)...), source.Replace(back.edits(anchors)...)); err != nil {
		return nil, err
	}
	for _, link := range going {
		if !p.holds(link.Line) {
			taken = append(taken, spare.Copy(link.Line, link.Line)...)
		}
	}
	appendBlock(source, left)
	lifted := spare.Copy(p.Line, p.EndLine)
	if first := lifted[0].String(); p.Kind == "item" {
		for i, line := range lifted {
			lifted[i] = line.Outdent(first[:len(first)-len(strings.TrimLeft(first, " \t"))])
		}
	}
	if len(taken) > 0 {
		lifted = slices.Concat(lifted, edit.Lines(""), taken)
	}
	return lifted, nil
}

// appendBlock adds lines at the end of a text, after a blank one.
func appendBlock(to *edit.Text, lines []edit.Line) {
	n := to.Len()
	if len(lines) == 0 {
		return
	} else if n > 0 && to.Copy(n, n)[0].String() != "" {
		lines = append(edit.Lines(""), lines...)
	}
	to.Splice(n+1, n, lines)
}
