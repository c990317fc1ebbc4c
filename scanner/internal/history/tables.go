package history

import (
	"cmp"
	"io"
	"regexp"
	"slices"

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
	skip := s.skip[t.columns[i]]
	if t.isTooLarge(i) {
		return db.Value(t.table, t.columns[i], t.row.Int(0), func(value *io.SectionReader) error {
			defer r.credit(value.Size())
			return r.text.writeLargeValue(value, skip, 0)
		})
	}
	isText, value := t.row.IsText(position(i)), t.row.Bytes(position(i))
	if isText {
		r.text.writeString(value)
	} else {
		r.text.writeValue(value, skip, 0)
	}
	r.credit(int64(len(value)))
	return nil
}
