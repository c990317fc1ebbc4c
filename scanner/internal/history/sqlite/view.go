package sqlite

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	lib "modernc.org/sqlite/lib"
)

// ErrChanging means that the database was written to during every attempt to read it.
var ErrChanging = errors.New("its agent kept writing to it, so its newest rows may have been missed")

const copyAttempts = 3

// parts are the files that hold a database's rows. The -shm file is only an index of the -wal.
var parts = [...]string{"", "-wal", "-journal"}

// View lets read see all the rows of the database at path, and may call it twice.
//
// Even a read-only connection creates and changes files beside a database. So
// one at rest is opened as immutable, which takes no lock and makes no file, and
// one with a journal is copied to a private folder that is removed afterwards.
func View(ctx context.Context, path string, read func(*DB) error) error {
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		if path, err = filepath.EvalSymlinks(path); err != nil { // the journals lie beside the target
			return err
		}
	}
	if before := stampOf(path); !before.hasJournal() {
		if err := peek(ctx, path, read); ctx.Err() != nil || stampOf(path) == before {
			return err
		}
	}
	return viewCopy(ctx, path, read)
}

// Glance is View for a few rows, which are not worth copying a database of more than 32 MiB for.
func Glance(ctx context.Context, path string, size int64, read func(*DB) error) error {
	if size > 32<<20 {
		return peek(ctx, path, read)
	}
	return View(ctx, path, read)
}

// peek is View without the rows that are still in a journal. It never makes a copy.
func peek(ctx context.Context, path string, read func(*DB) error) error {
	// SQLite would only say that it cannot open the file, and not why.
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	info, err := file.Stat()
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return use(ctx, uri(path)+"?immutable=1", lib.SQLITE_OPEN_READONLY, info.Size(), read)
}

func use(ctx context.Context, name string, flags int32, size int64, read func(*DB) error) error {
	db, err := open(ctx, name, flags|lib.SQLITE_OPEN_URI)
	if err != nil {
		return err
	}
	defer db.close()
	db.Size = size
	return read(db)
}

func uri(path string) string {
	path = filepath.ToSlash(path)
	if !strings.HasPrefix(path, "/") {
		path = "/" + path // a Windows drive
	}
	return (&url.URL{Scheme: "file", Path: path}).String()
}

func viewCopy(ctx context.Context, path string, read func(*DB) error) error {
	dir, err := newCopyFolder()
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	target := filepath.Join(dir, copyName)
	steady := false
	for attempt := 0; attempt < copyAttempts && !steady; attempt++ {
		before := stampOf(path)
		for i, suffix := range parts {
			if err := copyPart(ctx, path+suffix, target+suffix, before[i].size > 0); err != nil {
				return err
			}
		}
		steady = stampOf(path) == before
	}
	// The copy is writable so that SQLite can replay its journal, which need not be durable.
	err = use(ctx, uri(target), lib.SQLITE_OPEN_READWRITE, stampOf(target).size(), func(db *DB) error {
		if err := db.Each("PRAGMA synchronous = OFF", func(Row) {}); err != nil {
			return err
		}
		// Once SQLite has opened every part they need no names, and then not even a
		// kill leaves them behind. Windows refuses, and read reports any damage.
		_, _ = db.Int("PRAGMA schema_version")
		_ = os.RemoveAll(dir)
		return read(db)
	})
	if !steady && ctx.Err() == nil {
		return ErrChanging
	}
	return err
}

// copyPart leaves target empty if the source is not wanted or has just gone.
func copyPart(ctx context.Context, source, target string, wanted bool) error {
	out, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	defer out.Close()
	if !wanted {
		return nil
	}
	in, err := os.Open(source)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer in.Close()
	const betweenChecks = 32 << 20
	for err == nil && ctx.Err() == nil {
		_, err = io.CopyN(out, in, betweenChecks)
	}
	if errors.Is(err, io.EOF) {
		return out.Close()
	}
	return errors.Join(err, ctx.Err())
}

// stamp changes whenever a database is written to.
type stamp [len(parts)]struct{ size, modified int64 }

func stampOf(path string) (s stamp) {
	for i, suffix := range parts {
		if info, err := os.Stat(path + suffix); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
			s[i].size, s[i].modified = info.Size(), info.ModTime().UnixNano()
		}
	}
	return s
}

func (s stamp) size() int64 { return s[0].size + s[1].size + s[2].size }

func (s stamp) hasJournal() bool { return s.size() > s[0].size }
