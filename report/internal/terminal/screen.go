// Package terminal lays text and tables out for a screen, and prints a scan, a review and the policies there.
package terminal

import (
	"cmp"
	"io"
	"math"
	"path"
	"strings"

	"agy-audit/internal/text"
	"agy-audit/policies/finding"
	"agy-audit/report/internal/view"
)

// The widths of a screen, in columns. Longer lines than maxWidth are hard to read.
const (
	minWidth     = 40
	defaultWidth = 80
	maxWidth     = 160
)

const resetColor = "\x1b[0m"

// ansi holds the parameter of each tone's colour code.
var ansi = map[view.Tone]string{view.Strong: "1", view.Faint: "2", view.Bad: "1;31", view.Good: "32", view.Caution: "33", view.Info: "34", view.Path: "36"}

// Screen collects the lines of a report for a terminal.
type Screen struct {
	Width int
	// WholeCommands gives each command in a paragraph a line of its own, however long, so that it can be copied.
	WholeCommands bool
	color         bool
	dir           string
	out           strings.Builder
	// blankDue asks for an empty line before the next one.
	blankDue bool
	err      error
}

// New takes the fields of a report.Terminal.
func New(width int, color bool, dir string) *Screen {
	return &Screen{Width: min(max(cmp.Or(max(width, 0), defaultWidth), minWidth), maxWidth), color: color, dir: dir}
}

// Flush writes all that was printed.
func (s *Screen) Flush(w io.Writer) error {
	if s.err != nil {
		return s.err
	}
	_, err := io.WriteString(w, s.out.String())
	return err
}

// Line prints one line as it is, so scanned text in it must have been through text.Safe.
func (s *Screen) Line(line string) {
	if s.blankDue && s.out.Len() > 0 && !strings.HasSuffix(s.out.String(), "\n\n") {
		s.out.WriteByte('\n')
	}
	s.blankDue = false
	s.out.WriteString(strings.TrimRight(line, " ") + "\n")
}

// Blank prints an empty line, unless it would be the first, the last or follow another.
func (s *Screen) Blank() { s.blankDue = true }

// Paragraph prints any text, made safe and wrapped. Its later lines hang under
// the end of lead, which is an indent or a label such as "Hint: ".
func (s *Screen) Paragraph(lead string, tone view.Tone, words string) {
	for _, line := range s.Hang(lead, tone, words, s.Width) {
		s.Line(SlideLeft(line, s.Width))
	}
}

// Say prints a paragraph with no lead.
func (s *Screen) Say(words view.Cell) { s.Paragraph("", words.Tone, words.Text) }

// Hang gives the lines of a paragraph of the given width.
func (s *Screen) Hang(lead string, tone view.Tone, words string, width int) []string {
	indent := text.Width(lead)
	var lines []string
	if s.WholeCommands {
		lines = wrapAroundCommands(words, width-indent, s.Width)
	} else {
		lines = text.WrapAroundPaths(words, width-indent, s.Width)
	}
	for i, line := range lines {
		lines[i] = lead + s.Paint(tone, line)
		lead = strings.Repeat(" ", indent)
	}
	return lines
}

func wrapAroundCommands(words string, width, pathWidth int) (lines []string) {
	for i, part := range text.SplitCommands(words) {
		switch {
		case i%2 == 1:
			lines = append(lines, "  "+text.Safe(part))
		case i > 0:
			part = strings.TrimLeft(part, ".,;")
			fallthrough
		default:
			lines = append(lines, text.WrapAroundPaths(part, width, pathWidth)...)
		}
	}
	return lines
}

// Paint colours words, if the terminal takes colour.
func (s *Screen) Paint(tone view.Tone, words string) string {
	if !s.color || tone == view.Plain || words == "" {
		return words
	}
	return "\x1b[" + ansi[tone] + "m" + words + resetColor
}

// Bar draws used out of limit in width characters. It looks empty or full only when it is.
func (s *Screen) Bar(tone view.Tone, used, limit, width int) string {
	filled := width
	switch {
	case used <= 0:
		filled = 0
	case used < limit:
		filled = int(math.Round(float64(used) / float64(limit) * float64(width)))
		filled = min(max(filled, 1), width-1)
	}
	return s.Paint(tone, strings.Repeat("█", filled)) + s.Paint(view.Faint, strings.Repeat("░", width-filled))
}

// Location is a place as a safe path:line that can be clicked from the working folder.
func (s *Screen) Location(place finding.Place) string {
	place.Path = s.FromDir(place.Path)
	return text.Safe(view.PathLine(place))
}

// FromDir rewrites a path of the repository so that it starts at the working folder.
func (s *Screen) FromDir(file string) string {
	if !(finding.Place{Path: file}).InRepo() {
		return file
	}
	up := ""
	for dir := path.Clean(s.dir); dir != "." && dir != "/"; dir = path.Dir(dir) {
		if rest, ok := strings.CutPrefix(file, dir+"/"); ok {
			return up + rest
		}
		up += "../"
	}
	return up + file
}

// PaintDiff colours a unified diff of one file.
func (s *Screen) PaintDiff(diff string) string {
	const headerLines = 2
	tones := map[string]view.Tone{"+": view.Good, "-": view.Bad, "@": view.Path}
	lines := strings.Split(diff, "\n")
	for i, line := range lines {
		if i < headerLines {
			lines[i] = s.Paint(view.Strong, line)
		} else {
			lines[i] = s.Paint(tones[line[:min(1, len(line))]], line)
		}
	}
	return strings.Join(lines, "\n")
}
