package history

import (
	"bufio"
	"context"
	"errors"
	"io/fs"
	"strings"

	"github.com/klauspost/compress/zstd"

	"agy-audit/scanner/internal/history/sqlite"
)

// Depth is how much of a conversation to read.
type Depth int

// The depths. Each takes in the one before.
const (
	// Header learns the workspace and the parent from the start of the record.
	Header Depth = iota + 1
	// Details also learns the title, steps and times.
	Details
	// Everything also passes on the text, and accounts for what it could not read.
	Everything
)

// The reasons for a gap.
const (
	ReasonBinary      = "binary"
	ReasonCorrupt     = "corrupt"
	ReasonEncrypted   = "encrypted"
	ReasonInUse       = "in use"
	ReasonLink        = "link"
	ReasonSignIn      = "sign-in file"
	ReasonTooLarge    = "too large"
	ReasonUnknown     = "unknown format"
	ReasonUnknownFile = "unknown file"
	ReasonUnreadable  = "unreadable"
)

// Gap is a file, or part of one, that was not read.
type Gap struct{ Path, Reason, Detail string }

// gapError is how a format says why it stopped.
type gapError struct{ reason, detail string }

func (e *gapError) Error() string { return e.detail }

// GapFor is the error with which a format ends in a gap.
func GapFor(reason, detail string) error { return &gapError{reason, detail} }

// errMedia says that a file is a picture or a recording, which is counted and is no gap.
var errMedia = errors.New("media holds no text")

// GapOf gives the reason for an error in reading a file.
func GapOf(path string, err error) Gap {
	if gap, ok := errors.AsType[*gapError](err); ok {
		return Gap{path, gap.reason, gap.detail}
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		if pathErr.Path == path {
			err = pathErr.Err
		}
		return Gap{path, ReasonUnreadable, err.Error()}
	}
	switch {
	case sqlite.IsCorrupt(err):
		return Gap{path, ReasonCorrupt, err.Error()}
	case errors.Is(err, sqlite.ErrChanging):
		return Gap{path, ReasonInUse, err.Error()}
	}
	return Gap{path, ReasonUnreadable, err.Error()}
}

// Handlers receive what a Reader finds at the depth Everything. Only Text is required.
type Handlers struct {
	Text func(*Piece)
	// Prompt receives what the person typed. The same prompt can come from several copies.
	Prompt func(text string, file *File, origin Origin)
	// Act receives the uses of skills and the compactions, each after the prompt of its turn.
	Act func(act Act, file *File, origin Origin)
	// Progress is told of each further stretch of bytes on disk that is done.
	Progress func(bytes int64)
}

// Account is what a Reader has read at the depth Everything, and what it could not.
type Account struct {
	Files int
	Bytes int64
	Media int
	// FreePages counts the databases with unused pages, in which deleted rows may linger.
	FreePages int
	Gaps      []Gap
}

// Reader reads conversations one after another, in a fixed amount of memory. Each goroutine needs its own.
type Reader struct {
	Account

	// Depth is that of the file being read.
	Depth Depth

	ctx      context.Context
	handlers Handlers
	// uncredited is the part of the current file that Progress has not been told of.
	uncredited    int64
	leastUnpacked int64

	text             splitter
	undecoded, input *bufio.Reader
	unpacker         *zstd.Decoder
	// longLine holds the start of a line that does not fit in input.
	longLine []byte

	// calls are those in the log callsOf that have callMark, which aside has read.
	calls    calls
	callsOf  *File
	callMark string
	aside    *Reader

	// schema, if set, takes a database's schema, and its rows are not read.
	schema *Schema
}

// NewReader returns a reader that stops early once ctx is done.
func NewReader(ctx context.Context, handlers Handlers) *Reader {
	return &Reader{ctx: ctx, handlers: handlers, Depth: Details, leastUnpacked: leastUnpacked, text: splitter{emit: handlers.Text}}
}

// Read reads a conversation to a depth, unless that has been done.
func (r *Reader) Read(c *Conversation, depth Depth) {
	if c.depth >= depth {
		return
	}
	c.depth = depth
	for _, f := range c.Files {
		if depth > Header || f == c.Record {
			r.readFile(f, depth)
		}
	}
}

func (r *Reader) readFile(f *File, depth Depth) {
	if f.Skip || r.ctx.Err() != nil {
		return
	}
	r.Depth, r.uncredited = depth, f.Size
	err := f.Format(r, f)
	if depth < Everything {
		return
	}
	r.credit(f.Size)
	f.opened, f.failed = true, err != nil
	switch {
	case err == nil:
		r.Files++
		r.Bytes += f.Size
	case errors.Is(err, errMedia):
		r.Media++
	default:
		r.Gaps = append(r.Gaps, GapOf(f.Path, err))
	}
}

// WantsText says whether the text is to be passed on, and not only the details learned.
func (r *Reader) WantsText() bool { return r.Depth == Everything }

// Warn lists a gap in a file that was read all the same.
func (r *Reader) Warn(f *File, reason, detail string) {
	if r.WantsText() {
		r.Gaps = append(r.Gaps, Gap{f.Path, reason, detail})
	}
}

func (r *Reader) credit(bytes int64) {
	if bytes = min(bytes, r.uncredited); bytes > 0 && r.WantsText() && r.handlers.Progress != nil {
		r.uncredited -= bytes
		r.handlers.Progress(bytes)
	}
}

// WantsPrompts says whether it is worth picking out what the person typed.
func (r *Reader) WantsPrompts(c *Conversation) bool {
	return r.WantsText() && (r.handlers.Prompt != nil || c.ID != "" && c.FirstPrompt == "")
}

// Typed passes on what the person typed.
func (r *Reader) Typed(text string, f *File, locate Locator) {
	if text = strings.TrimSpace(text); text == "" {
		return
	}
	f.Conversation.SetFirstPrompt(text)
	if r.handlers.Prompt != nil {
		r.handlers.Prompt(text, f, locate(nil))
	}
}

// Unread is the format of a file that is known not to be readable.
func Unread(reason, detail string) Format {
	return func(*Reader, *File) error { return GapFor(reason, detail) }
}
