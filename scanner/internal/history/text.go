package history

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"

	"agy-audit/internal/textfile"
)

const (
	// SniffSize is how much of a file or value decides whether it is text.
	SniffSize = 4 << 10
	// readSize spares the disk the many small reads that decoding UTF-16 would make.
	readSize = 64 << 10
	// largestWindow bounds the memory that a zstd file can ask for. The strongest usual level needs 8 MiB.
	largestWindow = 32 << 20
	// A zstd file is unpacked to highestRatio times its size, within these bounds. No conversation
	// packs so well, and a bomb would take minutes to reach the upper bound.
	highestRatio, leastUnpacked, mostUnpacked = 1000, 256 << 20, 4 << 30
)

// withText lets read take a file as UTF-8, unpacked and without a byte order mark.
func (r *Reader) withText(f *File, read func(*bufio.Reader) error) error {
	file, err := os.Open(f.Path)
	if err != nil {
		return err
	}
	defer file.Close()
	var source io.Reader = metered{file, r}
	if strings.HasSuffix(f.Path, ".zst") {
		if source, err = r.unpack(source, f.Size); err != nil {
			return err
		}
	}
	if r.input == nil {
		r.undecoded, r.input = bufio.NewReaderSize(nil, readSize), bufio.NewReaderSize(nil, chunkSize)
	}
	r.undecoded.Reset(source)
	r.input.Reset(textfile.NewReader(r.undecoded))
	return read(r.input)
}

// metered reports progress, and ends the reading when the scan is cancelled.
type metered struct {
	file   io.Reader
	reader *Reader
}

func (m metered) Read(p []byte) (int, error) {
	if err := m.reader.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := m.file.Read(p)
	m.reader.credit(int64(n))
	return n, err
}

func (r *Reader) unpack(packed io.Reader, size int64) (_ io.Reader, err error) {
	if r.unpacker == nil {
		// With a concurrency of 1 it starts no goroutine, so it needs no closing.
		r.unpacker, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(largestWindow))
		if err != nil {
			return nil, err
		}
	}
	limit := min(max(r.leastUnpacked, size*highestRatio), mostUnpacked)
	return &unpacked{reader: r, limit: limit}, r.unpacker.Reset(packed)
}

// unpacked is the content of a zstd file, up to the limit.
type unpacked struct {
	reader      *Reader
	size, limit int64
}

func (u *unpacked) Read(p []byte) (int, error) {
	if err := u.reader.ctx.Err(); err != nil {
		return 0, err
	}
	if u.size > u.limit {
		return 0, &gapError{ReasonTooLarge, fmt.Sprintf("only the first %d MiB were unpacked", u.limit>>20)}
	}
	n, err := u.reader.unpacker.Read(p)
	u.size += int64(n)
	switch {
	case err == nil || errors.Is(err, io.EOF):
		return n, err
	case errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return n, &gapError{ReasonTooLarge, "unpacking it would take too much memory"}
	}
	return n, &gapError{ReasonCorrupt, "it cannot be unpacked to its end: " + err.Error()}
}

// SideFile is the format of an artifact, a log or any other file that holds no details of its conversation.
func SideFile(origin Origin) Format {
	return func(r *Reader, f *File) error { return r.scanSideFile(f, origin, toolSource{}) }
}

func (r *Reader) scanSideFile(f *File, origin Origin, tools toolSource) error {
	if !r.WantsText() {
		return nil
	}
	origin.At = f.Modified
	locate := func([]byte) Origin { return origin }
	return r.withText(f, func(input *bufio.Reader) error {
		head, err := input.Peek(SniffSize)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if err := refuseBinary(f.Path, head); err != nil {
			return err
		}
		if bytes.Count(head, []byte{0}) > len(head)/4 {
			r.Warn(f, ReasonUnknown, "it is full of NUL bytes, like UTF-16 with no byte order mark, and was scanned only as UTF-8")
		}
		// A backup or a rotated log keeps its kind inside its name.
		if name := filepath.Base(f.Path) + "."; strings.Contains(name, ".json.") || strings.Contains(name, ".jsonl.") {
			return r.scanLines(f, input, Dialect{Origin: func(_, found []byte) Origin { return locate(found) }}, tools)
		}
		r.text.beginLines(f, locate)
		r.text.record.tools = tools
		defer r.text.end()
		_, err = input.WriteTo(&r.text)
		return err
	})
}

// textExtensions mark the files that are text even with a NUL in them, as a command's output can be.
var textExtensions = []string{".txt", ".log", ".md", ".json", ".jsonl"}

func refuseBinary(path string, head []byte) error {
	if isPrintable(trimPartialRune(head)) {
		return nil
	}
	kind := http.DetectContentType(head)
	family, _, _ := strings.Cut(kind, "/")
	hasNUL := bytes.IndexByte(head, 0) >= 0
	isArchive := family == "application" && kind != "application/octet-stream"
	switch {
	case hasNUL && slices.Contains([]string{"image", "video", "audio", "font"}, family):
		return errMedia
	case isArchive || hasNUL && !slices.Contains(textExtensions, filepath.Ext(path)):
		return &gapError{ReasonBinary, "it is not a text file"}
	}
	return nil
}

// Salvage scans a file's bytes as they are, for want of a way to decode them.
func (r *Reader) Salvage(f *File) error {
	return r.withText(f, func(input *bufio.Reader) error {
		r.text.begin(f, func([]byte) Origin { return Origin{} })
		defer r.text.end()
		_, err := input.WriteTo(&r.text)
		return err
	})
}
