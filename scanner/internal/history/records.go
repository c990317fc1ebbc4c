package history

import (
	"bufio"
	"bytes"
	"errors"
)

// records splits a file of JSON records, however it was saved: with any line end, as one list, or indented.
type records struct {
	// start is the current record, or its first chunkSize bytes, and line is where it begins.
	start []byte
	line  int
	// err is io.EOF after the last record.
	err error

	input   *bufio.Reader
	reader  *Reader
	lineEnd byte
	// nested is set where a record ends at its closing brace, and not with its line.
	nested *nesting
	// lines counts the line ends that were passed.
	lines int
}

// newRecords looks at how the input begins. Unless mayNest is set, each line is a record.
func (r *Reader) newRecords(input *bufio.Reader, mayNest bool) *records {
	s := &records{input: input, reader: r, lineEnd: '\n'}
	head, _ := input.Peek(chunkSize) // an error comes again at the next read
	if bytes.IndexByte(head, '\n') < 0 && bytes.IndexByte(head, '\r') >= 0 {
		s.lineEnd = '\r'
	}
	if mayNest && spansLines(head) {
		s.nested = &nesting{}
	}
	return s
}

// spansLines says whether a text starts a list of objects, or an indented object.
func spansLines(head []byte) bool {
	head = bytes.TrimLeft(head, " \t\r\n")
	if len(head) < 2 {
		return false
	}
	rest := bytes.TrimLeft(head[1:], " \t\r\n")
	return head[0] == '[' && bytes.HasPrefix(rest, []byte("{")) ||
		head[0] == '{' && (head[1] == '\n' || head[1] == '\r') && bytes.HasPrefix(rest, []byte(`"`))
}

// hasMore says whether the current record goes on past the last part.
func (s *records) hasMore() bool { return errors.Is(s.err, bufio.ErrBufferFull) }

// next moves to the next record that is not blank.
func (s *records) next() bool {
	for s.hasMore() {
		s.part()
	}
	for s.err == nil {
		s.line = s.lines + 1
		if s.start = s.part(); s.hasMore() {
			s.reader.longLine = append(s.reader.longLine[:0], s.start...)
			s.start = s.reader.longLine
			return true
		}
		if len(bytes.TrimSpace(s.start)) > 0 {
			return true
		}
	}
	return false
}

// part reads on in the current record. What it returns lasts until it is called again.
func (s *records) part() (part []byte) {
	if s.nested != nil {
		return s.nestedPart()
	}
	if part, s.err = s.input.ReadSlice(s.lineEnd); s.err == nil {
		s.lines++
	}
	return part
}

// lineOf returns the line on which a text lies in the current record.
func (s *records) lineOf(found []byte) int {
	if s.nested == nil {
		return s.line
	}
	first, _, _ := bytes.Cut(found, []byte{'\n'})
	return s.line + bytes.Count(s.start[:max(0, bytes.Index(s.start, first))], []byte{s.lineEnd})
}

// nesting is a position in JSON text, with the part of a record read so far.
type nesting struct {
	part              []byte
	depth             int
	inString, escaped bool
}

func (s *records) nestedPart() []byte {
	n, continues := s.nested, s.hasMore()
	for n.part = n.part[:0]; len(n.part) < chunkSize; {
		var c byte
		if c, s.err = s.input.ReadByte(); s.err != nil {
			return n.part
		}
		if c == s.lineEnd {
			s.lines++
		}
		if len(n.part) == 0 && !continues && bytes.IndexByte([]byte("[], \t\r\n"), c) >= 0 {
			s.line = s.lines + 1
			continue
		}
		if n.part = append(n.part, c); n.endsAt(c) {
			return n.part
		}
	}
	s.err = bufio.ErrBufferFull
	return n.part
}

// endsAt takes the next byte, and says whether it ends a record. So does a line end in a string, where the record is torn.
func (n *nesting) endsAt(c byte) bool {
	switch {
	case n.inString && (c == '\n' || c == '\r'):
		*n = nesting{part: n.part}
		return true
	case n.escaped:
		n.escaped = false
	case c == '"':
		n.inString = !n.inString
	case n.inString:
		n.escaped = c == '\\'
	case c == '{':
		n.depth++
	case c == '}':
		n.depth = max(0, n.depth-1)
		return n.depth == 0
	}
	return false
}
