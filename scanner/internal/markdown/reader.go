package markdown

import (
	"bytes"

	gtext "github.com/yuin/goldmark/text"
)

// Reader hands a text to goldmark. It blanks the marks on which the parser takes quadratic time, once there are
// more than any real text has: the markers that nest a line, and the brackets of a paragraph.
func Reader(text string) gtext.Reader {
	const mostMarkers, mostBrackets = 100, 2000
	source := []byte(text)
	brackets := 0
	for line := range bytes.Lines(source) {
		rest := bytes.TrimLeft(line, " \t>-+*.)0123456789")
		for i := mostMarkers; i < len(line)-len(rest); i++ {
			line[i] = '_'
		}
		if len(bytes.TrimSpace(line)) == 0 || len(rest) < len(bytes.TrimLeft(line, " \t>")) {
			brackets = 0 // A blank line or a list item ends the paragraph.
		}
		for i, c := range line {
			if c == '[' || c == ']' {
				if brackets++; brackets > mostBrackets {
					line[i] = ' '
				}
			}
		}
	}
	return gtext.NewReader(source)
}
