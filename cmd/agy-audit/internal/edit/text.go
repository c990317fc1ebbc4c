// Package edit makes every write to a user's files: it drafts changes, and writes them through a journal that can take them back.
//
// An edit is placed in the text that the policy saw, which is decoded and has its
// secrets masked. The same edit is then made in the file's own bytes, so that the
// diff never sees a secret and the file never gets a mask.
package edit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"agy-audit/policies/finding"
)

// Text is an open file, in both forms. Lines count from 1.
type Text struct {
	file   File
	masked []string
	onDisk *source
	// splices wait, so that all are placed in the same text.
	splices []splice
}

// splice replaces old, at an offset in the masked line and another in the real one.
type splice struct {
	line, inMasked, inReal int
	old, new               string
}

// Line is one line in both forms, without its end.
type Line struct{ masked, real string }

// Lines makes lines of a text that holds no secret.
func Lines(text string) (lines []Line) {
	for line := range strings.SplitSeq(text, "\n") {
		lines = append(lines, Line{line, line})
	}
	return lines
}

// String is the line with its secrets masked.
func (l Line) String() string { return l.masked }

// HoldsSecret says whether anything in the line is masked, which is done with "x".
func (l Line) HoldsSecret() bool { return strings.Count(l.masked, "x") > strings.Count(l.real, "x") }

// Outdent drops an indent, if the line has it.
func (l Line) Outdent(indent string) Line {
	return Line{strings.TrimPrefix(l.masked, indent), strings.TrimPrefix(l.real, indent)}
}

// Replace makes all the edits, or none. Their places are those of the text before any edit.
func (t *Text) Replace(edits ...finding.Edit) error {
	splices := t.splices
	for _, edit := range edits {
		s, err := locate(edit, t.masked, t.onDisk)
		switch {
		case err != nil:
			return err
		case slices.Contains(splices, s):
		case slices.ContainsFunc(splices, s.overlaps):
			return errors.New("another fix changes the same text")
		default:
			splices = append(splices, s)
		}
	}
	t.splices = splices
	return nil
}

// settle makes the waiting edits, from the right, so that none moves another.
func (t *Text) settle() {
	slices.SortFunc(t.splices, func(a, b splice) int { return cmp.Compare(b.inMasked, a.inMasked) })
	for _, s := range t.splices {
		t.masked[s.line] = replaceAt(t.masked[s.line], s.inMasked, s.old, s.new)
		t.onDisk.replace(s)
	}
	t.splices = nil
}

// Len is the number of lines. What follows the last line end is none.
func (t *Text) Len() int {
	if n := len(t.masked); t.masked[n-1] != "" {
		return n
	}
	return len(t.masked) - 1
}

// Copy returns the lines from first to last.
func (t *Text) Copy(first, last int) (lines []Line) {
	t.settle()
	for i := first - 1; i < last; i++ {
		lines = append(lines, Line{t.masked[i], t.onDisk.lines[i].text})
	}
	return lines
}

// Splice puts lines in the place of those from first to last. With last below first, it inserts them before first.
func (t *Text) Splice(first, last int, lines []Line) {
	t.settle()
	if n := len(t.masked); max(first-1, last) == n { // the last line has no end, and needs one now
		t.onDisk.lines[n-1].end = t.onDisk.lineEnd()
		t.masked, t.onDisk.lines = append(t.masked, ""), append(t.onDisk.lines, sourceLine{})
	}
	masked, onDisk := make([]string, len(lines)), make([]sourceLine, len(lines))
	for i, line := range lines {
		masked[i], onDisk[i] = line.masked, sourceLine{line.real, t.onDisk.lineEnd()}
	}
	t.masked, t.onDisk.lines = slices.Replace(t.masked, first-1, last, masked...), slices.Replace(t.onDisk.lines, first-1, last, onDisk...)
}

// Resemble gives a new file the line ends and the mode of another.
func (t *Text) Resemble(other *Text) {
	if t.file.Before == nil {
		t.onDisk.usualEnd, t.file.Mode = other.onDisk.lineEnd(), other.file.Mode&0o666|privateFile
	}
}

// locate finds a fix's text in both forms of its line. It counts occurrences, not
// bytes, since the two differ in length where the file holds invalid UTF-8.
func locate(fix finding.Edit, masked []string, onDisk *source) (splice, error) {
	line := fix.Line - 1
	if line < 0 || line >= min(len(masked), len(onDisk.lines)) {
		return splice{}, fmt.Errorf("the file has no line %d", fix.Line)
	}
	if fix.Old == fix.New {
		return splice{}, errors.New("its fix changes nothing")
	}
	inMasked, inReal := occurrences(masked[line], fix.Old), occurrences(onDisk.lines[line].text, fix.Old)
	which := 0
	if fix.Column > 0 {
		which = slices.Index(inMasked, offsetOfColumn(masked[line], fix.Column))
	}
	switch {
	case which < 0 || len(inMasked) == 0:
		return splice{}, errors.New("the text to replace is not there")
	case len(inMasked) != len(inReal):
		return splice{}, errors.New("the text to replace holds a secret, or bytes that are not UTF-8: edit it by hand")
	}
	return splice{line: line, inMasked: inMasked[which], inReal: inReal[which], old: fix.Old, new: fix.New}, nil
}

// occurrences includes those that overlap.
func occurrences(line, old string) (offsets []int) {
	for from := 0; from <= len(line); {
		at := strings.Index(line[from:], old)
		if at < 0 {
			break
		}
		offsets = append(offsets, from+at)
		from += at + 1
	}
	return offsets
}

// offsetOfColumn returns -1 when no character starts at that UTF-16 column.
func offsetOfColumn(line string, column int) int {
	for offset, r := range line + "\n" {
		if column == 1 {
			return offset
		}
		column -= utf16.RuneLen(r)
	}
	return -1
}

func (s splice) overlaps(other splice) bool {
	return s.line == other.line &&
		(s.inMasked == other.inMasked || s.inMasked < other.inMasked+len(other.old) && other.inMasked < s.inMasked+len(s.old))
}

func replaceAt(line string, at int, old, replacement string) string {
	return line[:at] + replacement + line[at+len(old):]
}
