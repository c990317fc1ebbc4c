package history

import (
	"bufio"
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"
)

// ToolKind is what a tool does. It is empty for any other tool, and for one that is not known.
type ToolKind string

// The kinds of tool.
const (
	// ToolRead covers searches, and shell commands that do nothing but show files.
	ToolRead  ToolKind = "read"
	ToolWrite ToolKind = "write"
	ToolShell ToolKind = "shell"
	ToolWeb   ToolKind = "web"
	ToolSkill ToolKind = "skill"
)

// ToolEvent is a call of a tool, or its result. Nothing in it is masked.
type ToolEvent struct {
	Name     string
	Kind     ToolKind
	IsResult bool
	// Paths are the files or folders that it reads or writes, with "/". They may be relative.
	Paths               []string
	Command, URL, Skill string

	// CallID joins a result to its call.
	CallID string
	// SavedAs is the ID by which the file that holds a long result knows it, if that is another.
	SavedAs string
	// Raw is the event's part of its record, as stored. It is empty if that is the whole record.
	Raw string
}

// toolSource is how to learn the events of one record. Neither function is called until a text is asked about.
type toolSource struct {
	events func() []ToolEvent
	// call finds the call that has an ID.
	call func(id string) (ToolEvent, bool)
	// many is true where the events are those of several records, and cut where they are those of a long record's start.
	many, cut bool
}

// Tool returns the call or result in which Text[start:end] lies. A result also has what is known of its call.
func (p *Piece) Tool(start, end int) (event ToolEvent, ok bool) {
	rec := p.record
	if rec.tools.events != nil {
		rec.events, rec.tools.events = rec.tools.events(), nil
	}
	for i := range rec.events {
		if raw := rec.events[i].Raw; raw != "" && !Mentions(raw, p.Text[start:end]) {
			continue
		}
		next := rec.paired(i)
		switch {
		case !ok:
			event, ok = next, true
		case next.IsResult && !event.IsResult && next.Kind == event.Kind && next.Command == event.Command && slices.Equal(next.Paths, event.Paths):
			// The result only echoes what the call put in.
		case next.Kind == event.Kind && len(next.Paths) > 0 && len(event.Paths) > 0:
			event.Paths = slices.Concat(event.Paths, next.Paths)
		default: // two tools hold the text, so neither alone accounts for it
			event = ToolEvent{IsResult: event.IsResult && next.IsResult}
		}
	}
	if ok || rec.tools.many {
		return event, ok
	}
	// The text may be encoded, in a second copy of the output, or past the part of a long record that is parsed.
	last := len(rec.events) - 1
	isSoleResult := last >= 0 && slices.IndexFunc(rec.events, func(e ToolEvent) bool { return e.IsResult }) == last
	if isSoleResult && (last == 0 || rec.tools.cut) {
		return rec.paired(last), true
	}
	return event, false
}

// paired completes a result from its call, once. What the result says of itself stands.
func (r *record) paired(i int) ToolEvent {
	e := &r.events[i]
	if e.IsResult && e.CallID != "" && len(e.Paths) == 0 && e.Command == "" && r.tools.call != nil {
		if call, ok := r.tools.call(e.CallID); ok && (e.Kind == "" || e.Kind == call.Kind || e.Kind == ToolShell && call.Command != "") {
			call.IsResult, call.Raw, call.Name = true, e.Raw, cmp.Or(call.Name, e.Name)
			*e = call
		}
		e.CallID = ""
	}
	return *e
}

// mostCalls bounds the memory that one file's calls take. The results of later ones stay unpaired.
const mostCalls = 50_000

// calls are those of one file, by ID. An ID repeats where turns were rewound.
type calls map[string][]placedCall

type placedCall struct {
	ToolEvent
	line int
}

func (c calls) add(events []ToolEvent, line int) {
	for _, e := range events {
		if e.SavedAs != "" {
			c[e.SavedAs] = c[e.CallID]
		} else if !e.IsResult && e.CallID != "" && len(c) < mostCalls {
			e.Raw = ""
			c[e.CallID] = append(c[e.CallID], placedCall{e, line})
		}
	}
}

// find returns the last call with an ID before a line, or else the first after it: a log's lines can be out of order.
func (c calls) find(id string, line int) (ToolEvent, bool) {
	same := c[id]
	if len(same) == 0 {
		return ToolEvent{}, false
	}
	after, _ := slices.BinarySearchFunc(same, line, func(call placedCall, line int) int { return cmp.Compare(call.line, line) })
	return same[max(after-1, 0)].ToolEvent, true
}

// callsIn reads a log a second time, for its calls alone. That spares every log without a secret the work of keeping them.
func (r *Reader) callsIn(log *File, d Dialect) calls {
	if r.callsOf == log && r.callMark == d.CallMark {
		return r.calls
	}
	if r.aside == nil {
		r.aside = NewReader(r.ctx, Handlers{})
	}
	r.callsOf, r.callMark, r.calls = log, d.CallMark, calls{}
	_ = r.aside.withText(log, func(input *bufio.Reader) error { // a fault becomes a gap when the log is scanned
		records := r.aside.newRecords(input, true)
		for records.next() {
			if holdsMark(records.start, d.CallMark) {
				r.calls.add(d.Tools(records.start), records.line)
			}
		}
		return nil
	})
	return r.calls
}

// holdsMark is bytes.Contains, which is slow for a mark that starts with a byte as common as a quote.
func holdsMark(record []byte, mark string) bool {
	rare := strings.IndexByte(mark, '_')
	if rare < 0 {
		return bytes.Contains(record, []byte(mark))
	}
	for at := min(rare, len(record)); ; at++ {
		i := bytes.IndexByte(record[at:], '_')
		if i < 0 {
			return false
		}
		if at += i; bytes.HasPrefix(record[at-rare:], []byte(mark)) {
			return true
		}
	}
}

// ToolOutput is the format of a file that holds the output of one call. log gives the file that has the call, or nil.
func ToolOutput(origin Origin, callID string, log func(*Conversation) *File, d Dialect) Format {
	return func(r *Reader, f *File) error {
		return r.scanSideFile(f, origin, toolSource{
			events: func() []ToolEvent { return []ToolEvent{{IsResult: true, CallID: callID}} },
			call: func(id string) (ToolEvent, bool) {
				if log := log(f.Conversation); log != nil && !log.Skip {
					return r.callsIn(log, d).find(id, math.MaxInt)
				}
				return ToolEvent{}, false
			},
		})
	}
}
