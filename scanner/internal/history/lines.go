package history

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	// headerLines is how far into a record to look for its workspace.
	headerLines = 50
	// LargestDocument is the size up to which a file that is one JSON value is parsed for its details.
	LargestDocument = 8 << 20
)

// Dialect is what one agent's JSON records mean. Its functions look up single
// fields, and cope with a record that is torn or of which they get only the start.
type Dialect struct {
	// Note takes the conversation's details from a record, and says whether the record is of this dialect.
	Note func(record []byte) (known bool)
	// Typed returns what the person typed in the record that was last noted.
	Typed  func(record []byte) string
	Origin func(record, found []byte) Origin
	// Done is called once all the records have been noted.
	Done func()
}

var errNoRecords = &gapError{ReasonUnknown, "it holds no record that we know, and was scanned only as plain text"}

// JSONLines is the format of a file with a JSON record on each line.
func JSONLines(newDialect func(*File) Dialect) Format {
	return func(r *Reader, f *File) error {
		return r.withText(f, func(input *bufio.Reader) error { return r.scanLines(f, input, newDialect(f)) })
	}
}

func (r *Reader) scanLines(f *File, input *bufio.Reader, d Dialect) error {
	var (
		line         []byte
		number       int
		known, blank = d.Note == nil, true
		err          error
	)
	locate := func(found []byte) Origin {
		origin := d.Origin(line, found)
		origin.Line = number
		return origin
	}
	for err == nil {
		if r.Depth == Header && (number == headerLines || known && len(f.Conversation.Workspaces) > 0) {
			return nil
		}
		number++
		if line, err = input.ReadSlice('\n'); errors.Is(err, bufio.ErrBufferFull) {
			r.longLine = append(r.longLine[:0], line...)
			line = r.longLine
		}
		if !errors.Is(err, bufio.ErrBufferFull) && len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		blank = false
		known = r.NoteRecord(f, d, line, locate) || known
		err = r.passLine(f, input, line, err, locate)
	}
	switch {
	case !errors.Is(err, io.EOF):
		return err
	case !known && !blank:
		return errNoRecords
	case d.Done != nil:
		d.Done()
	}
	return nil
}

// NoteRecord takes the details and the prompt from a record, and says whether it is of the dialect.
func (r *Reader) NoteRecord(f *File, d Dialect, record []byte, locate Locator) (known bool) {
	if d.Note == nil || !d.Note(record) {
		return false
	}
	if d.Typed != nil && r.WantsPrompts(f.Conversation) {
		r.Typed(d.Typed(record), f, locate)
	}
	return true
}

// passLine passes on the line that starts with part, reading the rest of it if err says that there is more.
func (r *Reader) passLine(f *File, input *bufio.Reader, part []byte, err error, locate Locator) error {
	r.text.begin(f, locate)
	defer r.text.end()
	for {
		more := errors.Is(err, bufio.ErrBufferFull)
		if r.WantsText() {
			r.text.writeJSON(part, more)
		}
		if !more {
			return err
		}
		part, err = input.ReadSlice('\n')
	}
}

// JSONDocument is the format of a file that is one JSON value: a header, and the records in a list.
// Both paths are in gjson's syntax.
func JSONDocument(header, list string, newDialect func(*File) Dialect) Format {
	return func(r *Reader, f *File) error {
		content, whole, err := r.ReadStart(f, LargestDocument)
		if err != nil {
			return err
		}
		d := newDialect(f)
		records := gjson.GetBytes(content, list).Array()
		known := d.Note([]byte(gjson.GetBytes(content, header).Raw))
		for _, item := range records {
			record := []byte(item.Raw)
			known = r.NoteRecord(f, d, record, func(found []byte) Origin { return d.Origin(record, found) }) || known
		}
		if whole && known && d.Done != nil && gjson.ValidBytes(content) {
			d.Done()
		}
		if !r.WantsText() {
			return nil
		}
		if !known && len(bytes.Trim(content, "[]{} \r\n")) > 0 {
			r.Warn(f, errNoRecords.reason, errNoRecords.detail)
		}
		return r.withText(f, func(input *bufio.Reader) error {
			return r.scanLines(f, input, Dialect{Origin: func(_, found []byte) Origin { return OriginAmong(records, d, found) }})
		})
	}
}

// OriginAmong gives a text the origin of the first of the records that holds it.
func OriginAmong(records []gjson.Result, d Dialect, found []byte) Origin {
	for _, record := range records {
		if Mentions(record.Raw, found) {
			return d.Origin([]byte(record.Raw), found)
		}
	}
	return Origin{}
}

// ReadStart returns at most limit bytes of a text file, and says whether that was all of it.
func (r *Reader) ReadStart(f *File, limit int64) (content []byte, whole bool, err error) {
	err = r.withText(f, func(input *bufio.Reader) (err error) {
		content, err = io.ReadAll(io.LimitReader(input, limit))
		return err
	})
	return content, int64(len(content)) < limit, err
}

// Mentions says whether raw JSON holds a text that was found after decoding, as far as its first line tells.
func Mentions(raw string, found []byte) bool {
	first, _, _ := bytes.Cut(found, []byte{'\n'})
	return strings.Contains(raw, string(first))
}
