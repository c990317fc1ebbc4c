// Package textfile reads the files that people write for this program: configs, baselines and policies.
package textfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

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
	decoded, _, err := transform.String(unicode.BOMOverride(unicode.UTF8.NewDecoder()), string(data))
	if err != nil || strings.ContainsRune(decoded, 0) {
		return "", errors.New("it is not text: save it as UTF-8")
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(decoded), nil
}

// Cause strips the operation and the path from a file error.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
