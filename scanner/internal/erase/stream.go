package erase

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

const (
	// A window answers for the copies that start in it, and sees margin bytes to each side.
	windowSize, margin = 4 << 20, 128 << 10
	// largestWindow and mostUnpacked are the bounds of a scan.
	largestWindow, mostUnpacked = 32 << 20, 4 << 30

	sqliteMagic, zstdMagic, gzipMagic, zipMagic = "SQLite format 3\x00", "\x28\xb5\x2f\xfd", "\x1f\x8b\x08", "PK\x03\x04"
)

var windows = sync.Pool{New: func() any { return new([windowSize]byte) }}

// stream calls found with each copy, and the offset that its start counts from. masked, unless nil, gets all the bytes.
func (n *needles) stream(ctx context.Context, r io.Reader, thorough bool, masked io.Writer, found func(h hit, offset int64)) error {
	buffer, _ := windows.Get().(*[windowSize]byte)
	defer windows.Put(buffer)
	for offset, from, kept := int64(0), 0, 0; ctx.Err() == nil; {
		size, err := fill(r, buffer[kept:])
		text, to := buffer[:kept+size], windowSize-margin
		if err != nil {
			to = len(text)
		}
		for _, h := range n.find(text, thorough) {
			if from <= h.start && h.start < to {
				if found(h, offset); masked != nil && !h.isSigned {
					copy(text[h.start:], h.mask)
				}
			}
		}
		if masked != nil {
			if _, err := masked.Write(text[from:to]); err != nil {
				return err
			}
		}
		if err == io.EOF { //nolint:errorlint // An unexpected end is a fault.
			return nil
		} else if err != nil {
			return err
		}
		offset, from, kept = offset+int64(to-margin), margin, copy(text, text[to-margin:])
	}
	return ctx.Err()
}

// fill is io.ReadFull, but keeps the end of a stream apart from a packed file that is cut short.
func fill(r io.Reader, buffer []byte) (size int, err error) {
	for size < len(buffer) && err == nil {
		var n int
		n, err = r.Read(buffer[size:])
		size += n
	}
	return size, err
}

func isPacked(head []byte) bool {
	return bytes.HasPrefix(head, []byte(zstdMagic)) || bytes.HasPrefix(head, []byte(gzipMagic))
}

// unpacked lets read take a file's content. If that is packed, what read writes to its writer is packed into w in the same way.
func unpacked(r io.Reader, w io.Writer, read func(io.Reader, io.Writer) error) error {
	input := bufio.NewReader(r)
	head, _ := input.Peek(len(zstdMagic)) // read meets the same fault
	var (
		content io.Reader
		packer  io.WriteCloser
	)
	switch {
	case !isPacked(head):
		return read(input, w)
	case string(head) == zstdMagic:
		unpacker, _ := zstd.NewReader(input, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(largestWindow)) // only a bad option fails
		defer unpacker.Close()
		if content = unpacker; w != nil {
			packer, _ = zstd.NewWriter(w, zstd.WithEncoderConcurrency(1))
		}
	default:
		unpacker, err := gzip.NewReader(input)
		if err != nil {
			return err
		}
		if content = unpacker; w != nil {
			zipper := gzip.NewWriter(w)
			zipper.Header, packer = unpacker.Header, zipper
		}
	}
	limited := &io.LimitedReader{R: content, N: mostUnpacked}
	err := read(limited, packer)
	if limited.N == 0 {
		err = errors.New("it unpacks to more than 4 GiB")
	}
	if packer != nil {
		err = cmp.Or(err, packer.Close())
	}
	return err
}
