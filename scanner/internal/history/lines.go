package history

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"strings"
	"sync"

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
	// Tools returns the calls and results in a record. It needs no other record, and
	// only a record that holds CallMark has a call.
	Tools    func(record []byte) []ToolEvent
	CallMark string
	// Acts returns the acts in the record that was last noted.
	Acts func(record []byte) []Act
	// Done is called once all the records have been noted.
	Done func()
}

var errNoRecords = &gapError{ReasonUnknown, "it holds no record that we know, and was scanned only as plain text"}

// JSONLines is the format of a file with a JSON record on each line.
func JSONLines(newDialect func(*File) Dialect) Format {
	return func(r *Reader, f *File) error {
		return r.withText(f, func(input *bufio.Reader) error { return r.scanLines(f, input, newDialect(f), toolSource{}) })
	}
}

// scanLines reads the records of a dialect. tools tells their events, if the dialect does not.
func (r *Reader) scanLines(f *File, input *bufio.Reader, d Dialect, tools toolSource) error {
	known, blank := d.Note == nil, true
	records := r.newRecords(input, d.Note != nil)
	locate := func(found []byte) Origin {
		origin := d.Origin(records.start, found)
		origin.Line = records.lineOf(found)
		return origin
	}
	if d.Tools != nil {
		tools.events = func() []ToolEvent { return d.Tools(records.start) }
		tools.call = func(id string) (ToolEvent, bool) { return r.callsIn(f, d).find(id, records.line) }
	}
	for n := 1; records.next(); n++ {
		blank = false
		known = r.NoteRecord(f, d, records.start, locate) || known
		if r.Depth == Header && (n == headerLines || known && len(f.Conversation.Workspaces) > 0) {
			return nil
		}
		if r.WantsText() {
			r.text.begin(f, locate)
			tools.cut = records.hasMore()
			r.text.record.tools = tools
			r.passRecord(records)
		}
	}
	switch {
	case !errors.Is(records.err, io.EOF):
		return records.err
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
	if d.Acts != nil && r.WantsActs() {
		r.Did(d.Acts(record), f, locate)
	}
	return true
}

// passRecord passes on the current record, to its end.
func (r *Reader) passRecord(records *records) {
	r.text.writeJSON(records.start, records.hasMore())
	for records.hasMore() {
		part := records.part()
		r.text.writeJSON(part, records.hasMore())
	}
	r.text.end()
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
			return r.scanLines(f, input, Dialect{Origin: func(_, found []byte) Origin { return OriginAmong(records, d, found) }}, toolsAmong(records, d))
		})
	}
}

// toolsAmong gives each line of a document the events of all its records.
func toolsAmong(records []gjson.Result, d Dialect) toolSource {
	if d.Tools == nil {
		return toolSource{}
	}
	all := calls{}
	return toolSource{
		events: sync.OnceValue(func() (events []ToolEvent) {
			for _, record := range records {
				for _, e := range d.Tools([]byte(record.Raw)) {
					e.Raw = cmp.Or(e.Raw, record.Raw)
					events = append(events, e)
				}
			}
			all.add(events, 0)
			return events
		}),
		call: func(id string) (ToolEvent, bool) { return all.find(id, 0) },
		many: true,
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
