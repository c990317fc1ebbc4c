package proposal

import (
	"slices"
	"strings"
)

type operation byte

const (
	kept    operation = ' '
	added   operation = '+'
	removed operation = '-'
)

type editLine struct {
	operation
	line
}

// edit is one fence, quotation or file of a diff.
type edit []editLine

func editOf(op operation, lines []line) edit {
	var e edit
	for _, l := range lines {
		if len(e) > 0 || strings.TrimSpace(l.text) != "" {
			e = append(e, editLine{op, l})
		}
	}
	for len(e) > 0 && strings.TrimSpace(e[len(e)-1].text) == "" {
		e = e[:len(e)-1]
	}
	return e
}

// fileDiff is the part of a diff that concerns one file. Its target is "" when it has no header.
type fileDiff struct {
	target string
	offset int
	edit
}

func splitDiff(lines []line) []fileDiff {
	files := []fileDiff{{}}
	for i, l := range lines {
		last := &files[len(files)-1]
		isOldName := strings.HasPrefix(l.text, "--- ") && i+1 < len(lines) && strings.HasPrefix(lines[i+1].text, "+++ ")
		switch {
		case strings.HasPrefix(l.text, "+++ "):
			files = append(files, fileDiff{target: diffTarget(l.text), offset: l.offset})
		case isOldName || isDiffNoise(l.text):
		case l.text != "---" && (strings.HasPrefix(l.text, "+") || strings.HasPrefix(l.text, "-")):
			last.edit = append(last.edit, editLine{operation(l.text[0]), l.without(l.text[:1])})
		default:
			last.edit = append(last.edit, editLine{kept, l.without(" ")})
		}
	}
	for _, file := range files {
		file.dropGutter()
	}
	return slices.DeleteFunc(files, func(file fileDiff) bool {
		return !slices.ContainsFunc(file.edit, func(l editLine) bool { return l.operation != kept })
	})
}

func diffTarget(header string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(header, "+++ "), "\t")
	name, _, _ = strings.Cut(name, " (")
	return normalise(strings.TrimPrefix(strings.Trim(name, `" `), "b/"))
}

func isDiffNoise(text string) bool {
	return slices.ContainsFunc([]string{"@@", "diff --git ", "index ", "new file mode ", `\ No newline`}, func(prefix string) bool {
		return strings.HasPrefix(text, prefix)
	}) || strings.TrimSpace(text) == "..."
}

// dropGutter removes the space that many people type after each "+".
func (e edit) dropGutter() {
	if slices.ContainsFunc(e, func(l editLine) bool { return l.operation == added && l.text != "" && l.text[0] != ' ' }) {
		return
	}
	for i := range e {
		e[i].line = e[i].without(" ")
	}
}

// HasText says whether any text was found for the target.
func (c *Change) HasText() bool { return len(c.edits) > 0 }

// NeedsFile says whether the change builds on lines that the target must already have.
func (c *Change) NeedsFile() bool {
	return slices.ContainsFunc(slices.Concat(c.edits...), func(l editLine) bool { return l.operation != added && essence(l.text) != "" })
}

// Added returns the text that the change brings to a file that holds current, and
// for each of its lines the offset in the proposal. A line that a rewrite only
// carries over is blank.
func (c *Change) Added(current string) (text string, offsets []int) {
	var out strings.Builder
	lines, held := textLines(current), essences(textLines(current))
	for _, e := range c.edits {
		_, _, rewrites := e.rewrittenPart(lines)
		for _, l := range e {
			if l.operation == removed {
				continue
			}
			if isHeading := headingLevel(l.text) > 0; isHeading || l.operation == added && (!rewrites || !held[essence(l.text)]) {
				out.WriteString(l.text)
			}
			out.WriteByte('\n')
			offsets = append(offsets, l.offset)
		}
	}
	return out.String(), offsets
}

// heldShare is how much of an addition a file must hold for it to count as applied:
// agents reword a line or two as they write.
const heldShare = 0.7

// IsApplied says whether a file's text already shows the change.
func (c *Change) IsApplied(current string) bool {
	lines := textLines(current)
	held, whole := essences(lines), essence(current)
	return c.HasText() && !slices.ContainsFunc(c.edits, func(e edit) bool {
		var total, found, left int
		for _, l := range e {
			switch text := essence(l.text); {
			case l.operation == removed && held[text]:
				left += len(text)
			case l.operation == added && (held[text] || len(text) > shortLine && strings.Contains(whole, text)):
				total, found = total+len(text), found+len(text)
			case l.operation == added:
				total += len(text)
			}
		}
		_, _, rewrites := e.rewrittenPart(lines)
		if total == 0 {
			return left > 0
		}
		return found < total && (rewrites || left > 0 || float64(found) < heldShare*float64(total))
	})
}

// shortLine is the size in bytes up to which a line is not looked for inside rewrapped text.
const shortLine = 20

// Apply returns a file's text with the change made. An addition with no place of its own goes to the end.
func (c *Change) Apply(current string) string {
	lines := textLines(current)
	for _, e := range c.edits {
		if from, to, ok := e.rewrittenPart(lines); ok {
			lines = slices.Concat(lines[:from], e.texts(), lines[to:])
		} else {
			lines = e.patch(lines)
		}
	}
	if len(lines) == 0 {
		return ""
	}
	return strings.Join(lines, "\n") + "\n"
}

func (e edit) texts() []string {
	texts := make([]string, len(e))
	for i, l := range e {
		texts[i] = l.text
	}
	return texts
}

// rewrittenPart returns the lines that a plain text stands in for: the whole file
// if it has frontmatter and a body, and else the section whose heading it opens with
// and some line of which it carries over.
func (e edit) rewrittenPart(lines []string) (from, to int, ok bool) {
	if slices.ContainsFunc(e, func(l editLine) bool { return l.operation != added }) || len(lines) == 0 {
		return 0, 0, false
	}
	if size := frontmatterSize(e.texts()); size == len(e) {
		return 0, frontmatterSize(lines), true
	} else if size > 0 {
		return 0, len(lines), true
	}
	level := headingLevel(e[0].text)
	from = slices.IndexFunc(lines, func(text string) bool { return headingLevel(text) == level && essence(text) == essence(e[0].text) })
	if level == 0 || from < 0 {
		return 0, 0, false
	}
	for to = from + 1; to < len(lines) && (headingLevel(lines[to]) == 0 || headingLevel(lines[to]) > level); {
		to++
	}
	proposed := essences(e[1:].texts())
	return from, to, slices.ContainsFunc(lines[from+1:to], func(text string) bool { return proposed[essence(text)] })
}

func frontmatterSize(lines []string) int {
	if lines[0] != "---" || len(lines) < 2 || !strings.Contains(lines[1], ":") {
		return 0
	}
	if end := slices.Index(lines[1:], "---"); end >= 0 {
		return end + 2
	}
	return 0
}

// patch follows the kept and removed lines through the file as far as they are to be found.
func (e edit) patch(lines []string) []string {
	places := map[string][]int{}
	for i, text := range lines {
		places[essence(text)] = append(places[essence(text)], i)
	}
	var out, waiting []string
	next := 0
	for _, l := range e {
		if l.operation == added {
			waiting = append(waiting, l.text)
			continue
		}
		candidates := places[essence(l.text)]
		i, _ := slices.BinarySearch(candidates, next)
		if strings.TrimSpace(l.text) == "" || i == len(candidates) {
			continue
		}
		if next == 0 {
			out = append(append(out, lines[:candidates[i]]...), waiting...)
		} else {
			out = append(append(out, waiting...), lines[next:candidates[i]]...)
		}
		if waiting, next = nil, candidates[i]+1; l.operation == kept {
			out = append(out, lines[candidates[i]])
		}
	}
	if next == 0 && len(lines) > 0 && len(waiting) > 0 {
		return slices.Concat(lines, []string{""}, waiting)
	}
	return slices.Concat(out, waiting, lines[next:])
}

func textLines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

// essence is a line without its case, spacing, emphasis and list marker.
func essence(text string) string {
	fields := strings.Fields(emphasis.Replace(strings.ToLower(text)))
	return strings.Join(slices.DeleteFunc(fields, func(field string) bool { return field == "-" || field == "+" || field == ">" }), " ")
}

var emphasis = strings.NewReplacer("*", "", "`", "")

func essences(lines []string) map[string]bool {
	all := make(map[string]bool, len(lines))
	for _, text := range lines {
		all[essence(text)] = true
	}
	delete(all, "")
	return all
}

// Kept returns a file's text with the lines that the change would take out blanked, offset for offset.
func (c *Change) Kept(current string) string {
	lines, surviving := strings.Split(current, "\n"), essences(textLines(c.Apply(current)))
	for i, text := range lines {
		if !surviving[essence(text)] {
			lines[i] = strings.Repeat(" ", len(text))
		}
	}
	return strings.Join(lines, "\n")
}
