// Package sqlite reads another program's database without changing or locking it.
//
// It calls SQLite's C interface, because neither library that was measured holds up (December 2026):
//
//   - modernc's database/sql driver cannot open a value to read it in parts, and substr loads all
//     of it each time. A value of 64 MiB took 88 MB and 1 s of CPU, against 12 MB and 0.07 s.
//   - ncruces/go-sqlite3 0.38 can, but each connection costs more, and Antigravity has a database for
//     each conversation. Reading 1,000 of 100 KB took 0.45 s of CPU, against 0.17 s.
package sqlite

import (
	"context"
	"errors"
	"io"
	"strings"

	"modernc.org/libc"
	_ "modernc.org/sqlite" // applies the library's platform patches
	lib "modernc.org/sqlite/lib"
)

// pointerSize is enough for a pointer on any platform.
const pointerSize = 8

// Error is a failure that SQLite reported.
type Error struct {
	code    int32
	message string
}

func (e *Error) Error() string { return e.message }

// IsCorrupt says whether err means that the file is damaged, or no database at all.
func IsCorrupt(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && (failure.code == lib.SQLITE_CORRUPT || failure.code == lib.SQLITE_NOTADB)
}

// IsMismatch says whether err means that a query names a table or column that is not there.
func IsMismatch(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.code == lib.SQLITE_ERROR
}

// DB is an open database, for one goroutine.
type DB struct {
	// Size is that of its files, which no value in it can exceed.
	Size int64

	ctx    context.Context
	tls    *libc.TLS
	handle uintptr
}

func open(ctx context.Context, name string, flags int32) (*DB, error) {
	db := &DB{ctx: ctx, tls: libc.NewTLS()}
	var err error
	db.handle, err = db.create(func(out uintptr, text []uintptr) int32 {
		return lib.Xsqlite3_open_v2(db.tls, text[0], out, flags|lib.SQLITE_OPEN_NOMUTEX, 0)
	}, name)
	if err != nil {
		db.close()
		return nil, err
	}
	return db, nil
}

func (db *DB) close() {
	lib.Xsqlite3_close_v2(db.tls, db.handle)
	db.tls.Close()
}

// create calls a C function that takes strings and stores a new handle at out.
func (db *DB) create(call func(out uintptr, text []uintptr) int32, texts ...string) (uintptr, error) {
	pointers := make([]uintptr, len(texts))
	for i, text := range texts {
		pointer, err := libc.CString(text)
		if err != nil {
			return 0, err
		}
		defer libc.Xfree(db.tls, pointer)
		pointers[i] = pointer
	}
	out := db.tls.Alloc(pointerSize)
	defer db.tls.Free(pointerSize)
	clear(libc.GoBytes(out, pointerSize))
	err := db.check(call(out, pointers))
	return libc.AtomicLoadPUintptr(out), err
}

func (db *DB) check(code int32) error {
	if code == lib.SQLITE_OK {
		return nil
	}
	const primary = 0xff
	return &Error{code: code & primary, message: libc.GoString(lib.Xsqlite3_errstr(db.tls, code))}
}

func (db *DB) prepare(query string) (Row, error) {
	statement, err := db.create(func(out uintptr, text []uintptr) int32 {
		return lib.Xsqlite3_prepare_v2(db.tls, db.handle, text[0], -1, out, 0)
	}, query)
	return Row{db.tls, statement}, err
}

// Each calls visit with each row that a query gives.
func (db *DB) Each(query string, visit func(Row)) error {
	row, err := db.prepare(query)
	if err != nil {
		return err
	}
	defer lib.Xsqlite3_finalize(db.tls, row.statement)
	for db.ctx.Err() == nil {
		switch code := lib.Xsqlite3_step(db.tls, row.statement); code {
		case lib.SQLITE_ROW:
			visit(row)
		case lib.SQLITE_DONE:
			return nil
		default:
			return db.check(code)
		}
	}
	return db.ctx.Err()
}

// Int returns the number that a query gives.
func (db *DB) Int(query string) (n int64, err error) {
	err = db.Each(query, func(row Row) { n = row.Int(0) })
	return n, err
}

// Value lets read take one text or blob value in parts.
func (db *DB) Value(table, column string, rowid int64, read func(*io.SectionReader) error) error {
	handle, err := db.create(func(out uintptr, text []uintptr) int32 {
		return lib.Xsqlite3_blob_open(db.tls, db.handle, text[0], text[1], text[2], rowid, 0, out)
	}, "main", table, column)
	if err != nil {
		return err
	}
	defer lib.Xsqlite3_blob_close(db.tls, handle)
	return read(io.NewSectionReader(blob{db, handle}, 0, int64(lib.Xsqlite3_blob_bytes(db.tls, handle))))
}

type blob struct {
	db     *DB
	handle uintptr
}

// ReadAt relies on its SectionReader to stay within the value, which is under 2 GiB.
func (b blob) ReadAt(p []byte, offset int64) (int, error) {
	if err := b.db.ctx.Err(); err != nil || len(p) == 0 {
		return 0, err
	}
	buffer := b.db.tls.Alloc(len(p))
	defer b.db.tls.Free(len(p))
	code := lib.Xsqlite3_blob_read(b.db.tls, b.handle, buffer, int32(len(p)), int32(offset)) //nolint:gosec // see above
	if err := b.db.check(code); err != nil {
		return 0, err
	}
	return copy(p, libc.GoBytes(buffer, len(p))), nil
}

// Row is the current row of a query. Its columns count from 0.
type Row struct {
	tls       *libc.TLS
	statement uintptr
}

// Columns returns the names of the columns.
func (r Row) Columns() (names []string) {
	for i := range lib.Xsqlite3_column_count(r.tls, r.statement) {
		names = append(names, libc.GoString(lib.Xsqlite3_column_name(r.tls, r.statement, i)))
	}
	return names
}

// Int returns a column as a number.
func (r Row) Int(column int32) int64 { return lib.Xsqlite3_column_int64(r.tls, r.statement, column) }

// Text returns a column as a string.
func (r Row) Text(column int32) string { return string(r.Bytes(column)) }

// IsText says whether a column holds text. Ask before reading it.
func (r Row) IsText(column int32) bool {
	return lib.Xsqlite3_column_type(r.tls, r.statement, column) == lib.SQLITE_TEXT
}

// Bytes returns a column in SQLite's own memory, which lasts until the next row.
func (r Row) Bytes(column int32) []byte {
	read := lib.Xsqlite3_column_blob
	if r.IsText(column) {
		read = lib.Xsqlite3_column_text // gives UTF-8 whatever the database's encoding
	}
	pointer := read(r.tls, r.statement, column)
	size := lib.Xsqlite3_column_bytes(r.tls, r.statement, column)
	if pointer == 0 || size == 0 {
		return nil
	}
	return libc.GoBytes(pointer, int(size))
}

// Quote makes a table's or column's name safe to put in a query.
func Quote(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

// Literal makes a text safe to put in a query.
func Literal(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
