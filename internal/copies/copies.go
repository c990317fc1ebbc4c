// Package copies is where the scanner, which knows the secrets' values, meets the commands that overwrite them.
// Nothing here holds a value.
package copies

import (
	"context"
	"io"
)

// Form says how a file is overwritten.
type Form int

// The forms.
const (
	// Plain is patched where it lies, Packed is written anew, and Database is changed through SQLite.
	Plain Form = iota
	Packed
	Database
)

// File is one that holds a copy of a secret, or may.
type File struct {
	// Path is absolute, and Name is as reports give it.
	Path, Name string
	Form       Form
	Size       int64
	// Stories name the secrets in it.
	Stories []string
	// Obstacle says why nothing in it may be overwritten, and Remains why a part will stay.
	Obstacle, Remains string
	// Rows gives an SQL condition on the rows of a table that may be changed, or "" for none.
	Rows func(table string) string
}

// Patch is a mask to lay over as many other bytes.
type Patch struct {
	Offset int64
	Bytes  []byte
}

// Progress hears of the bytes searched. It may be nil.
type Progress = func(done, total int64)

// Finder finds the copies of some secrets. It writes no file.
type Finder interface {
	// Search reads the raw bytes of every conversation store. It also names the files that it could not search.
	Search(ctx context.Context, progress Progress) (holding []File, unsearched []string, err error)
	// SearchAgain lists the stores anew, and adds to Search whatever a scan still sees.
	SearchAgain(ctx context.Context, progress Progress) (holding []File, unsearched []string, err error)
	// Patches returns the masks for a plain file, those of whole copies last.
	Patches(ctx context.Context, file File) ([]Patch, error)
	// Repack writes a packed file with its copies masked.
	Repack(ctx context.Context, file File, w io.Writer) error
	// Mask overwrites the copies in one value of a database, and says whether there were any.
	Mask(file File, value []byte) bool
	// Holds searches a file's content, which may be packed.
	Holds(ctx context.Context, content io.Reader) (bool, error)
	// Naming returns the names of the shared files, such as indexes, that mention one of these conversations.
	Naming(ctx context.Context, ids []string) []string
}
