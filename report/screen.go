package report

import (
	"io"
	"math"
	"path"
	"strings"

	"agy-audit/internal/text"
	"agy-audit/policies/finding"
)

// The widths of a screen, in columns. Longer lines than maxWidth are hard to read.
const (
	minWidth     = 40
	defaultWidth = 80
	maxWidth     = 160
)

// style is the parameter of an ANSI colour code.
type style string

const (
	plain  style = ""
	bold   style = "1"
	dim    style = "2"
	red    style = "1;31"
	green  style = "32"
	yellow style = "33"
	blue   style = "34"
	cyan   style = "36"
)

const resetStyle = "\x1b[0m"

func severityStyle(severity finding.Severity) style {
	switch severity {
	case finding.Error:
		return red
	case finding.Warning:
		return yellow
	default:
		return blue
	}
}

// screen collects the lines of a report for a terminal.
type screen struct {
	Terminal
	out strings.Builder
	err error
}

func newScreen(t Terminal) *screen {
	if t.Width <= 0 {
		t.Width = defaultWidth
	}
	t.Width = min(max(t.Width, minWidth), maxWidth)
	return &screen{Terminal: t}
}

// flush writes all that was printed.
func (s *screen) flush(w io.Writer) error {
	if s.err != nil {
		return s.err
	}
	_, err := io.WriteString(w, s.out.String())
	return err
}

// line prints one line as it is, so scanned text in it must have been through text.Safe.
func (s *screen) line(line string) {
	s.out.WriteString(strings.TrimRight(line, " "))
	s.out.WriteByte('\n')
}

// blank prints an empty line, unless it would be the first or follow another.
func (s *screen) blank() {
	if s.out.Len() > 0 && !strings.HasSuffix(s.out.String(), "\n\n") {
		s.line("")
	}
}

// paragraph prints any text, made safe and wrapped. Its later lines hang under
// the end of lead, which is an indent or a label such as "Hint: ".
func (s *screen) paragraph(lead string, st style, words string) {
	for _, line := range s.hang(lead, st, words, s.Width) {
		s.line(slideLeft(line, s.Width))
	}
}

// hang gives the lines of a paragraph of the given width.
func (s *screen) hang(lead string, st style, words string, width int) []string {
	indent := text.Width(lead)
	lines := text.WrapAroundPaths(words, width-indent, s.Width)
	for i, line := range lines {
		lines[i] = lead + s.paint(st, line)
		lead = strings.Repeat(" ", indent)
	}
	return lines
}

// paint colours words, if the terminal takes colour.
func (s *screen) paint(st style, words string) string {
	if !s.Color || st == plain || words == "" {
		return words
	}
	return "\x1b[" + string(st) + "m" + words + resetStyle
}

// bar draws used out of limit in width characters. It looks empty or full only when it is.
func (s *screen) bar(st style, used, limit, width int) string {
	filled := width
	switch {
	case used <= 0:
		filled = 0
	case used < limit:
		filled = int(math.Round(float64(used) / float64(limit) * float64(width)))
		filled = min(max(filled, 1), width-1)
	}
	return s.paint(st, strings.Repeat("█", filled)) + s.paint(dim, strings.Repeat("░", width-filled))
}

// location is a place as a safe path:line that can be clicked from the working folder.
func (s *screen) location(place finding.Place) string {
	place.Path = s.fromDir(place.Path)
	return text.Safe(pathLine(place))
}

// fromDir rewrites a path of the repository so that it starts at the working folder.
func (s *screen) fromDir(file string) string {
	if !inRepository(file) {
		return file
	}
	up := ""
	for dir := path.Clean(s.Dir); dir != "." && dir != "/"; dir = path.Dir(dir) {
		if rest, ok := strings.CutPrefix(file, dir+"/"); ok {
			return up + rest
		}
		up += "../"
	}
	return up + file
}
