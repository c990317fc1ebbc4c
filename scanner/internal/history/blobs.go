package history

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"slices"
	"unicode/utf8"
)

const (
	// maxNesting is the depth past which a message is scanned as plain text.
	maxNesting = 100
	// largestValue is the size past which a value is read in parts.
	largestValue = 2 << 20
)

// FieldTree names fields to leave out, which map to nil, and the fields that lead to them.
type FieldTree map[FieldNumber]FieldTree

// writeValue adds the text in a value of unknown shape, each string on a line of
// its own: a tag or length byte next to a key would hide it or change it.
func (s *splitter) writeValue(value Message, skip FieldTree, depth int) {
	if len(value) == 0 {
		return
	}
	if depth < maxNesting && value.isValid() {
		for f := range value.fields() {
			if below, listed := skip[f.number]; !listed || below != nil {
				s.writeValue(f.Bytes, below, depth+1)
			}
		}
		// Text can parse as a message by chance, so what could be either is read as both.
		if !isPrintable(value) {
			return
		}
	}
	s.writeString(value)
}

func (s *splitter) writeString(text []byte) {
	if LooksLikeJSON(text) {
		s.writeJSON(text, false)
	} else {
		s.writePlain(text)
	}
	s.endLine()
}

// writeLargeValue is writeValue for a value that may not fit in memory.
func (s *splitter) writeLargeValue(value *io.SectionReader, skip FieldTree, depth int) error {
	size := value.Size()
	if size > largestValue {
		size = SniffSize
	}
	head := make([]byte, size)
	if _, err := io.ReadFull(io.NewSectionReader(value, 0, size), head); err != nil {
		return err
	}
	if size == value.Size() {
		s.writeValue(head, skip, depth)
		return nil
	}
	if depth >= maxNesting || isPrintable(trimPartialRune(head)) {
		return s.writeLargeString(value, LooksLikeJSON(head))
	}
	valid, err := eachLargeField(value, func(FieldNumber, *io.SectionReader) error { return nil })
	if err != nil {
		return err
	}
	if !valid {
		return s.writeLargeString(value, false)
	}
	_, err = eachLargeField(value, func(number FieldNumber, field *io.SectionReader) error {
		if below, listed := skip[number]; !listed || below != nil {
			return s.writeLargeValue(field, below, depth+1)
		}
		return nil
	})
	return err
}

// eachLargeField visits the fields that have bytes, and says whether the whole value is a message.
func eachLargeField(value *io.SectionReader, visit func(FieldNumber, *io.SectionReader) error) (valid bool, err error) {
	var header [20]byte // two varints
	for offset := int64(0); offset < value.Size(); {
		n, err := value.ReadAt(header[:], offset)
		if err != nil && err != io.EOF {
			return false, err
		}
		f, size, length := fieldHeader(header[:n])
		offset += int64(size)
		if size == 0 || length > uint64(value.Size()-offset) { //nolint:gosec // the header was read from the value
			return false, nil
		}
		field := io.NewSectionReader(value, offset, int64(length)) //nolint:gosec // checked above
		if err := visit(f.number, field); err != nil {
			return false, err
		}
		offset += field.Size()
	}
	return true, nil
}

func (s *splitter) writeLargeString(text io.Reader, isJSON bool) error {
	defer s.endLine()
	if !isJSON {
		_, err := io.Copy(s, text)
		return err
	}
	_, err := io.Copy(jsonWriter{s}, text)
	s.writeJSON(nil, false)
	return err
}

type jsonWriter struct{ *splitter }

func (w jsonWriter) Write(raw []byte) (int, error) {
	w.writeJSON(raw, true)
	return len(raw), nil
}

// LooksLikeJSON is true of tool arguments and of whole messages that are stored as JSON.
func LooksLikeJSON(text []byte) bool {
	rest := bytes.TrimLeft(text, "{[ \r\n\t")
	return len(rest) > 0 && rest[0] == '"'
}

func isPrintable(text []byte) bool {
	const escape = 0x1b // terminal colours
	// A message's first length byte is seldom valid UTF-8, so that test ends soonest.
	return utf8.Valid(text) && !slices.ContainsFunc(text, func(c byte) bool {
		return c < ' ' && c != '\t' && c != '\n' && c != '\r' && c != escape
	})
}

// trimPartialRune drops the last character of text if it is not ASCII, as it may have been cut.
func trimPartialRune(text []byte) []byte {
	for i := len(text) - 1; i >= max(0, len(text)-utf8.UTFMax) && text[i] >= utf8.RuneSelf; i-- {
		if utf8.RuneStart(text[i]) {
			return text[:i]
		}
	}
	return text
}

// ProtobufEntries is the format of a file that is one message. Each field is scanned on its own, and its first bytes give its origin.
func ProtobufEntries(origin func(start Message) Origin) Format {
	return func(r *Reader, f *File) error {
		if !r.WantsText() {
			return nil
		}
		file, err := os.Open(f.Path)
		if err != nil {
			return err
		}
		defer file.Close()
		valid, err := eachLargeField(io.NewSectionReader(file, 0, f.Size), func(_ FieldNumber, entry *io.SectionReader) error {
			r.text.begin(f, func([]byte) Origin {
				start := make(Message, 64)
				_, _ = entry.ReadAt(start, 0) // the entry may be shorter
				return origin(start)
			})
			defer r.text.end()
			return cmp.Or(r.ctx.Err(), r.text.writeLargeValue(entry, nil, 1))
		})
		if err == nil && !valid {
			return cmp.Or[error](r.Salvage(f), &gapError{ReasonCorrupt, "it is not whole, and was scanned only as plain text"})
		}
		return err
	}
}
