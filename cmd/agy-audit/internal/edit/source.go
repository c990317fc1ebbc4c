package edit

import (
	"bytes"
	"cmp"
	"errors"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// encodings are those that a scan reads, by their byte order marks. Anything
// else is edited as bytes, so that what is not UTF-8 stays as it is.
var encodings = map[string]encoding.Encoding{
	"\xEF\xBB\xBF": encoding.Nop,
	"\xFF\xFE":     unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
	"\xFE\xFF":     unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
}

// source is a file as lines, with all that is needed to give back its very bytes.
type source struct {
	mark     string
	encoding encoding.Encoding
	lines    []sourceLine
}

type sourceLine struct{ text, end string }

func decode(data []byte) (*source, error) {
	s := &source{encoding: encoding.Nop}
	for mark, marked := range encodings {
		if bytes.HasPrefix(data, []byte(mark)) {
			s.mark, s.encoding = mark, marked
		}
	}
	text, err := s.encoding.NewDecoder().Bytes(data[len(s.mark):])
	if err != nil {
		return nil, err
	}
	s.lines = splitLines(string(text))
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

func (s *source) replace(edit splice) {
	line := &s.lines[edit.line]
	end := cmp.Or(line.end, s.lines[0].end, "\n")
	line.text = replaceAt(line.text, edit.inReal, edit.old, strings.ReplaceAll(edit.new, "\n", end))
}

func (s *source) encode() ([]byte, error) {
	var text []byte
	for _, line := range s.lines {
		text = append(append(text, line.text...), line.end...)
	}
	data, err := s.encoding.NewEncoder().Bytes(text)
	return append([]byte(s.mark), data...), err
}
