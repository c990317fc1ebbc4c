// Package edit applies the fixes that policies attach to their findings.
//
// A fix is placed in the text that the policy saw, which is decoded and has its
// secrets masked. The same edit is then made in the file's own bytes, so that the
// diff never sees a secret and the file never gets a mask.
package edit

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode/utf16"

	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

// ErrChanged means that a file is no longer the one that was scanned.
var ErrChanged = errors.New("it has changed since the scan")

// Change is the fixes to one file.
type Change struct {
	File facts.File
	// Applied are the findings whose fixes the change makes.
	Applied []finding.Finding
	Refused []Refusal

	masked            string
	original, content []byte
}

// Refusal is a fix that cannot be made.
type Refusal struct {
	Finding finding.Finding
	Reason  error
}

// splice replaces old, at an offset in the masked line and another in the real one.
type splice struct {
	line, inMasked, inReal int
	old, new               string
}

// Plan works out what the findings' fixes make of a file. It writes nothing.
func Plan(file facts.File, findings []finding.Finding) (*Change, error) {
	if file.Kind == facts.KindProposal || file.Scope == facts.ScopeHistory {
		return nil, errors.New("conversations and proposals are never changed")
	}
	data, err := readUnchanged(file)
	if err != nil {
		return nil, err
	}
	onDisk, err := decode(data)
	if err != nil {
		return nil, err
	}
	masked := strings.Split(file.Text, "\n")
	change := &Change{File: file, original: data}
	var splices []splice
	for _, f := range findings {
		s, err := locate(*f.Fix, masked, onDisk)
		if err == nil && !slices.Contains(splices, s) && slices.ContainsFunc(splices, s.overlaps) {
			err = errors.New("another fix changes the same text")
		}
		if err != nil {
			change.Refused = append(change.Refused, Refusal{f, err})
			continue
		}
		change.Applied = append(change.Applied, f)
		if !slices.Contains(splices, s) {
			splices = append(splices, s)
		}
	}
	// From the right, so that no edit moves another.
	slices.SortFunc(splices, func(a, b splice) int { return cmp.Compare(b.inMasked, a.inMasked) })
	for _, s := range splices {
		masked[s.line] = replaceAt(masked[s.line], s.inMasked, s.old, s.new)
		onDisk.replace(s)
	}
	change.masked = strings.Join(masked, "\n")
	change.content, err = onDisk.encode()
	return change, err
}

func readUnchanged(file facts.File) ([]byte, error) {
	info, err := os.Lstat(file.Disk)
	if err != nil || !info.Mode().IsRegular() || info.Size() != int64(file.Bytes) {
		return nil, ErrChanged
	}
	data, err := os.ReadFile(file.Disk)
	if err == nil && sha256.Sum256(data) != file.Digest {
		return nil, ErrChanged
	}
	return data, err
}

// locate finds a fix's text in both forms of its line. It counts occurrences, not
// bytes, since the two differ in length where the file holds invalid UTF-8.
func locate(fix finding.Fix, masked []string, onDisk *source) (splice, error) {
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

// Write is the change as the journal takes it.
func (c *Change) Write() Write { return Write{Path: c.File.Disk, Before: c.original, After: c.content} }
