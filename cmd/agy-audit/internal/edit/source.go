package edit

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"strings"

	"agy-audit/internal/textfile"
)

// source is a file as lines, with all that is needed to give back its very bytes, those that are not UTF-8 too.
type source struct {
	original []byte
	lines    []sourceLine
	// usualEnd is for a file with no line end to follow.
	usualEnd string
}

type sourceLine struct{ text, end string }

func decode(data []byte) (*source, error) {
	text, err := io.ReadAll(textfile.NewReader(bytes.NewReader(data)))
	if err != nil {
		return nil, err
	}
	s := &source{original: data, lines: splitLines(string(text))}
	if again, err := s.encode(); err != nil || !bytes.Equal(again, data) {
		return nil, errors.New("it is damaged UTF-16, which could not be written back as it is")
	}
	return s, nil
}

// splitLines counts lines as a scan does: a lone CR ends one only where there is no LF.
func splitLines(text string) (lines []sourceLine) {
	end := "\n"
	if !strings.Contains(text, "\n") {
		end = "\r"
	}
	for {
		line, rest, found := strings.Cut(text, end)
		if !found {
			return append(lines, sourceLine{text: line})
		}
		words := strings.TrimSuffix(line, "\r")
		lines, text = append(lines, sourceLine{text: words, end: line[len(words):] + end}), rest
	}
}

func (s *source) lineEnd() string { return cmp.Or(s.lines[0].end, s.usualEnd, "\n") }

func (s *source) replace(edit splice) {
	line := &s.lines[edit.line]
	end := cmp.Or(line.end, s.lineEnd())
	line.text = replaceAt(line.text, edit.inReal, edit.old, strings.ReplaceAll(edit.new, "\n", end))
}

func (s *source) encode() ([]byte, error) {
	var text strings.Builder
	for _, line := range s.lines {
		text.WriteString(line.text + line.end)
	}
	return textfile.EncodeLike(s.original, text.String())
}
