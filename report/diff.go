package report

import "strings"

// PaintDiff colours a unified diff of one file, which must be safe to print already.
func PaintDiff(diff string, t Terminal) string {
	const headerLines = 2
	s := newScreen(t)
	styles := map[string]style{"+": green, "-": red, "@": cyan}
	lines := strings.Split(diff, "\n")
	for i, line := range lines {
		if i < headerLines {
			lines[i] = s.paint(bold, line)
		} else if colour, ok := styles[line[:min(1, len(line))]]; ok {
			lines[i] = s.paint(colour, line)
		}
	}
	return strings.Join(lines, "\n")
}
