package history

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/tidwall/gjson"
)

const (
	// headerLines is how far into a record to look for its workspace.
	headerLines = 50
	// largestDocument is the size up to which a file that is one JSON value is parsed for its details.
	largestDocument = 8 << 20
)

// dialect is what one agent's JSON records mean. Its functions look up single
// fields, and cope with a record that is torn or of which they get only the start.
type dialect struct {
	// note takes the conversation's details from a record, and says whether the record is of this dialect.
	note func(record []byte) (known bool)
	// typed returns what the person typed in the record that was last noted.
	typed func(record []byte) string
	place func(record, found []byte) Place
	// done is called once all the records have been noted.
	done func()
}

var errNoRecords = &gapError{reasonUnknown, "it holds no record that we know, and was scanned only as plain text"}

// jsonLines is the format of a file with a JSON record on each line.
func jsonLines(newDialect func(*File) dialect) format {
	return func(r *Reader, f *File) error {
		return r.withText(f, func(input *bufio.Reader) error { return r.scanLines(f, input, newDialect(f)) })
	}
}

func (r *Reader) scanLines(f *File, input *bufio.Reader, d dialect) error {
	var (
		line         []byte
		number       int
		known, blank = d.note == nil, true
		err          error
	)
	locate := func(found []byte) Place {
		place := d.place(line, found)
		place.Line = number
		return place
	}
	for err == nil {
		if r.depth == Header && (number == headerLines || known && len(f.Conversation.Workspaces) > 0) {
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
		known = r.noteRecord(f, d, line, locate) || known
		err = r.passLine(f, input, line, err, locate)
	}
	switch {
	case !errors.Is(err, io.EOF):
		return err
	case !known && !blank:
		return errNoRecords
	case d.done != nil:
		d.done()
	}
	return nil
}

func (r *Reader) noteRecord(f *File, d dialect, record []byte, locate locator) (known bool) {
	if d.note == nil || !d.note(record) {
		return false
	}
	if d.typed != nil && r.wantsPrompts(f.Conversation) {
		r.typed(d.typed(record), f, locate)
	}
	return true
}

// passLine passes on the line that starts with part, reading the rest of it if err says that there is more.
func (r *Reader) passLine(f *File, input *bufio.Reader, part []byte, err error, locate locator) error {
	r.text.begin(f, locate)
	defer r.text.end()
	for {
		more := errors.Is(err, bufio.ErrBufferFull)
		if r.wantsText() {
			r.text.writeJSON(part, more)
		}
		if !more {
			return err
		}
		part, err = input.ReadSlice('\n')
	}
}

// jsonDocument is the format of a file that is one JSON value: a header, and the records in a list.
// Both paths are in gjson's syntax.
func jsonDocument(header, list string, newDialect func(*File) dialect) format {
	return func(r *Reader, f *File) error {
		content, whole, err := r.readStart(f, largestDocument)
		if err != nil {
			return err
		}
		d := newDialect(f)
		records := gjson.GetBytes(content, list).Array()
		known := d.note([]byte(gjson.GetBytes(content, header).Raw))
		for _, item := range records {
			record := []byte(item.Raw)
			known = r.noteRecord(f, d, record, func(found []byte) Place { return d.place(record, found) }) || known
		}
		if whole && known && d.done != nil && gjson.ValidBytes(content) {
			d.done()
		}
		if !r.wantsText() {
			return nil
		}
		if !known && len(bytes.Trim(content, "[]{} \r\n")) > 0 {
			r.warn(f, errNoRecords.reason, errNoRecords.detail)
		}
		return r.withText(f, func(input *bufio.Reader) error {
			return r.scanLines(f, input, dialect{place: func(_, found []byte) Place { return placeAmong(records, d, found) }})
		})
	}
}

// placeAmong places a text by the first of the records that holds it.
func placeAmong(records []gjson.Result, d dialect, found []byte) Place {
	for _, record := range records {
		if mentions(record.Raw, found) {
			return d.place([]byte(record.Raw), found)
		}
	}
	return Place{}
}

// readStart returns at most limit bytes of a text file, and says whether that was all of it.
func (r *Reader) readStart(f *File, limit int64) (content []byte, whole bool, err error) {
	err = r.withText(f, func(input *bufio.Reader) (err error) {
		content, err = io.ReadAll(io.LimitReader(input, limit))
		return err
	})
	return content, int64(len(content)) < limit, err
}

// promptLog describes a file with a line for each prompt that was typed, in any conversation.
type promptLog struct{ text, at, conversation, workspace string }

func (l promptLog) dialect(*File) dialect {
	return dialect{
		note:  func(record []byte) bool { return gjson.GetBytes(record, l.text).Exists() },
		typed: func(record []byte) string { return gjson.GetBytes(record, l.text).Str },
		place: func(record, _ []byte) Place { return l.place(record) },
	}
}

func (l promptLog) place(record []byte) Place {
	place := Place{Author: User, At: timeOf(gjson.GetBytes(record, l.at)), ConversationID: gjson.GetBytes(record, l.conversation).Str}
	if l.workspace != "" {
		place.Workspace = workspace(gjson.GetBytes(record, l.workspace).Str)
	}
	return place
}
