// Package textfile turns bytes into text, and reads the files that people write for this program.
package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"agy-audit/internal/text"
)

// Read returns a regular file of at most limit bytes as UTF-8 with LF line ends,
// however it was saved. Its errors give the cause and leave the name to the caller.
func Read(path string, limit int64) (string, error) {
	return ReadFS(os.DirFS(filepath.Dir(path)), filepath.Base(path), limit)
}

// ReadFS is like Read, in a file system.
func ReadFS(fsys fs.FS, name string, limit int64) (string, error) {
	info, err := fs.Stat(fsys, name)
	switch {
	case err != nil:
		return "", Cause(err)
	case !info.Mode().IsRegular():
		return "", errors.New("it is not a regular file")
	case info.Size() > limit:
		return "", fmt.Errorf("it is larger than %s", text.Size(limit))
	}
	data, err := fs.ReadFile(fsys, name)
	if err != nil {
		return "", Cause(err)
	}
	decoded, err := Decode(data)
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(decoded), err
}

// errNotText is the cause for a binary file, and for UTF-16 without a byte order mark.
var errNotText = errors.New("it is not text: save it as UTF-8")

// Decode returns data as valid UTF-8. A byte order mark picks the encoding, and is dropped.
func Decode[T string | []byte](data T) (string, error) {
	decoded, err := decode(string(data), unicode.UTF8.NewDecoder())
	return strings.ToValidUTF8(decoded, "\uFFFD"), err
}

// DecodeUnchecked is Decode that leaves invalid UTF-8 as it is. It is several times faster, for text that is only searched.
func DecodeUnchecked(data string) (string, error) { return decode(data, transform.Nop) }

// decode uses unmarked on data without a byte order mark. What needs no change is not copied.
func decode(data string, unmarked transform.Transformer) (string, error) {
	decoded, _, err := transform.String(unicode.BOMOverride(unmarked), data)
	if err != nil || strings.Contains(decoded, "\x00") {
		return "", errNotText
	}
	return decoded, nil
}

// NewReader is Decode for a stream. It leaves invalid UTF-8 as it is, so that offsets hold.
func NewReader(r io.Reader) io.Reader {
	input := bufio.NewReader(r)
	// A transformer copies all that it reads twice, even where it changes nothing. Each mark starts with one of these bytes.
	if first, err := input.Peek(1); err == nil && first[0] != 0xEF && first[0] < 0xFE {
		return input
	}
	return transform.NewReader(input, unicode.BOMOverride(transform.Nop))
}

// EncodeLike undoes NewReader: it gives content the byte order mark and the encoding that original has.
func EncodeLike(original []byte, content string) ([]byte, error) {
	for _, e := range []encoding.Encoding{
		encoding.Nop, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
	} {
		if mark, _ := e.NewEncoder().Bytes([]byte("\uFEFF")); bytes.HasPrefix(original, mark) {
			return e.NewEncoder().Bytes([]byte("\uFEFF" + content))
		}
	}
	return []byte(content), nil
}

// Cause strips the operation and the path from a file error.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
