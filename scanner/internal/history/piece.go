package history

import (
	"bytes"
	"slices"
	"time"

	"agy-audit/scanner/facts"
)

const (
	// chunkSize is how much is decoded at once, and the most of a line that is parsed for its fields.
	chunkSize = 256 << 10
	// pieceSize is the length at which a record is passed on in pieces.
	pieceSize = 512 << 10
	// margin is the context that a piece has on each side of the part it answers
	// for. A secret shorter than this is seen whole by the piece in which it starts.
	margin = 16 << 10
)

// Author is who put a text into a conversation. It is empty when that is not known.
type Author string

// The authors.
const (
	User   Author = "typed"
	Tool   Author = "tool-output"
	Model  Author = "model"
	System Author = "system"
)

// Origin is where a text lies in its file, and who put it there when. What the format does not say is left zero.
type Origin struct {
	Line   int
	Step   *int
	Author Author
	At     time.Time
	// ConversationID and Workspace are set in a file that many conversations share.
	ConversationID string
	Workspace      string
}

// Locator finds the origin of a record. It is given the text that was found, because one record can have several authors.
type Locator func(found []byte) Origin

// Piece is a decoded record, or part of a long one. It lasts until the call that passed it returns.
type Piece struct {
	Text []byte
	File *File

	// The piece answers for what starts in Text[from:to]. Its neighbours have the rest.
	from, to     int
	startsOpaque bool
	opaque       *spans
	record       *record
	// line is the line at offset counted, in a record that is a whole text file.
	line, counted int
}

// Owns says whether Text[start:end] is this piece's to report. It is not where it
// may be cut short and is whole elsewhere, nor in an image or the agent's own ciphers.
func (p *Piece) Owns(start, end int) bool {
	isCut := p.File.CutMark != "" && bytes.HasPrefix(bytes.TrimLeft(p.Text[end:], "\n"), []byte(p.File.CutMark))
	return p.from <= start && start < p.to && !isCut && !p.isOpaque(start) && !p.File.Conversation.Agent.isOwnKey(p.Text[:start])
}

func (p *Piece) isOpaque(offset int) bool {
	if p.opaque == nil {
		p.opaque = new(opaqueSpans(p.Text, p.startsOpaque))
	}
	return p.opaque.contain(offset)
}

// Origin locates Text[start:end]. The record is parsed only now, and only once.
func (p *Piece) Origin(start, end int) Origin {
	if p.record.origin == nil {
		p.record.origin = new(p.record.locate(p.Text[start:end]))
	}
	origin := *p.record.origin
	if origin.Author == User && p.File.Conversation.Relation == facts.RelationSubagent {
		origin.Author = Model // the parent agent writes a subagent's prompts
	}
	if p.line > 0 {
		origin.Line = p.lineAt(start)
	}
	return origin
}

func (p *Piece) lineAt(offset int) int {
	newline := []byte{'\n'}
	if offset >= p.counted {
		p.line += bytes.Count(p.Text[p.counted:offset], newline)
	} else {
		p.line -= bytes.Count(p.Text[offset:p.counted], newline)
	}
	p.counted = offset
	return p.line
}

// record is one line, row or text file.
type record struct {
	locate Locator
	origin *Origin
	tools  toolSource
	events []ToolEvent
}

// splitter gathers a record's decoded text and passes it on in pieces of a bounded size.
type splitter struct {
	emit   func(*Piece)
	piece  Piece
	record record
	// pending is an escape that the last write ended in.
	pending []byte
}

func (s *splitter) begin(file *File, locate Locator) {
	s.record = record{locate: locate}
	s.piece = Piece{Text: s.piece.Text[:0], File: file, record: &s.record}
	s.pending = s.pending[:0]
}

// beginLines starts a record whose origins take their line from the text itself.
func (s *splitter) beginLines(file *File, locate Locator) {
	s.begin(file, locate)
	s.piece.line = 1
}

// writePlain adds text as it is.
func (s *splitter) writePlain(text []byte) {
	for chunk := range slices.Chunk(text, chunkSize) {
		s.piece.Text = append(s.piece.Text, chunk...)
		s.spill()
	}
}

// Write is writePlain for io.Copy.
func (s *splitter) Write(text []byte) (int, error) {
	s.writePlain(text)
	return len(text), nil
}

// writeJSON adds text with its escapes undone. more says that the next call continues it.
func (s *splitter) writeJSON(raw []byte, more bool) {
	for len(raw) > chunkSize {
		s.writeJSON(raw[:chunkSize], true)
		raw = raw[chunkSize:]
	}
	if len(s.pending) > 0 {
		raw = append(s.pending, raw...)
	}
	var rest []byte
	s.piece.Text, rest = appendUnescaped(s.piece.Text, raw, more)
	s.pending = append(s.pending[:0], rest...)
	s.spill()
}

// endLine keeps two values apart.
func (s *splitter) endLine() { s.piece.Text = append(s.piece.Text, '\n') }

// spill passes on a full piece, and keeps its end as the start of the next.
func (s *splitter) spill() {
	p := &s.piece
	if len(p.Text) < pieceSize {
		return
	}
	p.to = len(p.Text) - margin
	s.emit(p)
	kept := p.to - margin
	next := Piece{File: p.File, record: p.record, from: margin, startsOpaque: p.isOpaque(kept)}
	if p.line > 0 {
		next.line = p.lineAt(kept)
	}
	next.Text = slices.Delete(p.Text, 0, kept)
	*p = next
}

func (s *splitter) end() {
	if s.piece.to = len(s.piece.Text); s.piece.to > 0 {
		s.emit(&s.piece)
	}
}
