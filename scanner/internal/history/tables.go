package history

import (
	"cmp"
	"io"
	"slices"
	"sync"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/internal/history/sqlite"
)

// Schema is what one kind of database means. Tables that it does not know are scanned all the same.
type Schema struct {
	// Note takes the conversation's details from the database.
	Note func(r *Reader, f *File, db *sqlite.DB) error
	// only, if set, returns an SQL condition on the rows of a table that may be read, or "" for none.
	// It is for databases that also hold a sign-in.
	Only func(table string) string
	// Addressed holds, by table, a condition on the rows that are named by a digest of their content, and so must not change.
	Addressed map[string]string
	// Skip names the protobuf fields to leave out, by column.
	Skip   map[string]FieldTree
	Origin func(row TableRow, found []byte) Origin
	// Tools, if set, returns the calls and results in a row.
	Tools func(row TableRow) []ToolEvent
	// Acts, if set, returns the acts in a row, where Note does not pass them on.
	Acts func(row TableRow) []Act
}

// Database is the format of an SQLite file.
func Database(s Schema) Format {
	return func(r *Reader, f *File) error {
		if r.schema != nil {
			*r.schema = s
			return nil
		}
		if s.Note == nil && !r.WantsText() {
			return nil
		}
		err := r.view(f, func(db *sqlite.DB) (err error) {
			if s.Note != nil {
				err = s.Note(r, f, db)
			}
			if sqlite.IsMismatch(err) {
				r.Warn(f, ReasonUnknown, "its tables were scanned, but they are not the ones that we know")
				err = nil
			}
			if r.WantsText() {
				err = cmp.Or(r.scanTables(f, db, s), err)
			}
			return err
		})
		if sqlite.IsCorrupt(err) && r.WantsText() && s.Only == nil {
			return cmp.Or(r.Salvage(f), err)
		}
		return err
	}
}

func (r *Reader) view(f *File, read func(*sqlite.DB) error) error {
	if r.Depth == Header {
		return sqlite.Glance(r.ctx, f.Path, f.Size, read)
	}
	return sqlite.View(r.ctx, f.Path, read)
}

// searchIndex matches the tables in which a full-text index keeps its words. They
// are folded and cut there, so a key would show as a second, wrong one.
var searchIndex = lazy.Regexp(`^(.+)_(data|idx|docsize|config|segments|segdir|stat)$`)

func (r *Reader) scanTables(f *File, db *sqlite.DB, s Schema) error {
	var tables, virtual []string
	err := db.Each("SELECT name, rootpage FROM sqlite_schema WHERE type = 'table'", func(row sqlite.Row) {
		if row.Int(1) == 0 {
			virtual = append(virtual, row.Text(0))
		} else {
			tables = append(tables, row.Text(0))
		}
	})
	for _, table := range tables {
		if match := searchIndex().FindStringSubmatch(table); match != nil && slices.Contains(virtual, match[1]) {
			continue
		}
		err = cmp.Or(err, r.scanTable(f, db, s, table))
	}
	if free, _ := db.Int("PRAGMA freelist_count"); free > 0 {
		r.FreePages++
	}
	return err
}

func (r *Reader) scanTable(f *File, db *sqlite.DB, s Schema, table string) error {
	condition := "true"
	if s.Only != nil {
		if condition = s.Only(table); condition == "" {
			return nil
		}
	}
	var rowErr error
	inTable := sync.OnceValue(func() calls {
		all := calls{}
		_ = EachRow(db, table, condition, func(row TableRow) { all.add(s.Tools(row), 0) }) // the scan meets the same fault
		return all
	})
	call := func(id string) (ToolEvent, bool) { return inTable().find(id, 0) }
	err := EachRow(db, table, condition, func(row TableRow) {
		r.text.begin(f, func(found []byte) Origin { return s.Origin(row, found) })
		if s.Tools != nil {
			r.text.record.tools = toolSource{events: func() []ToolEvent { return s.Tools(row) }, call: call}
		}
		if s.Acts != nil && r.WantsActs() {
			r.Did(s.Acts(row), f, r.text.record.locate)
		}
		defer r.text.end()
		for i := range row.columns {
			rowErr = cmp.Or(rowErr, r.scanCell(db, s, row, i))
		}
	})
	return cmp.Or(err, rowErr)
}

func (r *Reader) scanCell(db *sqlite.DB, s Schema, t TableRow, i int) error {
	skip := s.Skip[t.columns[i]]
	if t.isTooLarge(i) {
		return db.Value(t.Table, t.columns[i], t.row.Int(0), func(value *io.SectionReader) error {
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
