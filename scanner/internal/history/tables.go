package history

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"agy-audit/scanner/internal/history/sqlite"
)

// largestPeekCopy is the size up to which a database is copied for the sake of its header alone.
const largestPeekCopy = 32 << 20

// schema is what one kind of database means. Tables that it does not know are scanned all the same.
type schema struct {
	// note takes the conversation's details from the database.
	note func(r *Reader, f *File, db *sqlite.DB) error
	// only, if set, returns an SQL condition on the rows of a table that may be read, or "" for none.
	// It is for databases that also hold a sign-in.
	only func(table string) string
	// skip names the protobuf fields to leave out, by column.
	skip  map[string]fieldTree
	place func(row tableRow, found []byte) Place
}

// tableRow is a row as scanTable selects it: the rowid, then each column's size and value.
type tableRow struct {
	table   string
	columns []string
	row     sqlite.Row
}

func sizeColumn(i int) int32  { return int32(2*i + 1) } //nolint:gosec // a table has at most 32,767 columns
func valueColumn(i int) int32 { return sizeColumn(i) + 1 }

// bytes returns a column's value, or nil if there is none or it is too large to hold.
func (t tableRow) bytes(column string) []byte {
	if i := slices.Index(t.columns, column); i >= 0 {
		return t.row.Bytes(valueColumn(i))
	}
	return nil
}

func (t tableRow) text(column string) string { return string(t.bytes(column)) }

func (t tableRow) int(column string) (n int64, ok bool) {
	i := slices.Index(t.columns, column)
	if i < 0 {
		return 0, false
	}
	return t.row.Int(valueColumn(i)), true
}

// database is the format of an SQLite file.
func database(s schema) format {
	return func(r *Reader, f *File) error {
		if s.note == nil && !r.wantsText() {
			return nil
		}
		err := r.view(f, func(db *sqlite.DB) (err error) {
			if s.note != nil {
				err = s.note(r, f, db)
			}
			if sqlite.IsMismatch(err) {
				r.warn(f, reasonUnknown, "its tables were scanned, but they are not the ones that we know")
				err = nil
			}
			if r.wantsText() {
				err = cmp.Or(r.scanTables(f, db, s), err)
			}
			return err
		})
		if sqlite.IsCorrupt(err) && r.wantsText() && s.only == nil {
			return cmp.Or(r.salvage(f), err)
		}
		return err
	}
}

func (r *Reader) view(f *File, read func(*sqlite.DB) error) error {
	if r.depth == Header && f.Size > largestPeekCopy {
		return sqlite.Peek(r.ctx, f.Path, read)
	}
	return sqlite.View(r.ctx, f.Path, read)
}

// searchIndex matches the tables in which a full-text index keeps its words. They
// are folded and cut there, so a key would show as a second, wrong one.
var searchIndex = regexp.MustCompile(`^(.+)_(data|idx|docsize|config|segments|segdir|stat)$`)

func (r *Reader) scanTables(f *File, db *sqlite.DB, s schema) error {
	var tables, virtual []string
	err := db.Each("SELECT name, rootpage FROM sqlite_schema WHERE type = 'table'", func(row sqlite.Row) {
		if row.Int(1) == 0 {
			virtual = append(virtual, row.Text(0))
		} else {
			tables = append(tables, row.Text(0))
		}
	})
	for _, table := range tables {
		if match := searchIndex.FindStringSubmatch(table); match != nil && slices.Contains(virtual, match[1]) {
			continue
		}
		err = cmp.Or(err, r.scanTable(f, db, s, table))
	}
	if free, _ := db.Int("PRAGMA freelist_count"); free > 0 {
		r.FreePages++
	}
	return err
}

func (r *Reader) scanTable(f *File, db *sqlite.DB, s schema, table string) error {
	condition := "true"
	if s.only != nil {
		if condition = s.only(table); condition == "" {
			return nil
		}
	}
	var rowErr error
	err := eachRow(db, table, condition, func(row tableRow) {
		r.text.begin(f, func(found []byte) Place { return s.place(row, found) })
		defer r.text.end()
		for i := range row.columns {
			rowErr = cmp.Or(rowErr, r.scanCell(db, s, row, i))
		}
	})
	return cmp.Or(err, rowErr)
}

func (r *Reader) scanCell(db *sqlite.DB, s schema, t tableRow, i int) error {
	size := t.row.Int(sizeColumn(i))
	defer r.credit(size)
	switch {
	case size <= largestValue && t.row.IsText(valueColumn(i)):
		r.text.writeString(t.row.Bytes(valueColumn(i)))
	case size <= largestValue:
		r.text.writeValue(t.row.Bytes(valueColumn(i)), s.skip[t.columns[i]], 0)
	default:
		return db.Value(t.table, t.columns[i], t.row.Int(0), func(value *io.SectionReader) error {
			return r.text.writeLargeValue(value, s.skip[t.columns[i]], 0)
		})
	}
	return nil
}

// eachRow visits the rows of a table that meet a condition, without loading any value that is too large.
func eachRow(db *sqlite.DB, table, condition string, visit func(tableRow)) error {
	from := " FROM " + sqlite.Quote(table)
	columns, err := db.Columns("SELECT *" + from)
	if err != nil {
		return err
	}
	var rest strings.Builder
	for _, column := range columns {
		fmt.Fprintf(&rest, ", octet_length(%s), %s", sqlite.Quote(column), bounded(sqlite.Quote(column)))
	}
	rest.WriteString(from + " WHERE " + condition)
	each := func(rowid string) error {
		return db.Each("SELECT "+rowid+rest.String(), func(row sqlite.Row) { visit(tableRow{table, columns, row}) })
	}
	if err := each("_rowid_"); !sqlite.IsMismatch(err) {
		return err
	}
	return each("NULL") // a table WITHOUT ROWID
}

// bounded selects a column only if it is small enough to hold. SQLite knows the size without loading it.
func bounded(column string) string {
	return fmt.Sprintf("CASE WHEN octet_length(%s) <= %d THEN %[1]s END", column, largestValue)
}
