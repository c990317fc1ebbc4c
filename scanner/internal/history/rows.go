package history

import (
	"fmt"
	"slices"
	"strings"

	"agy-audit/scanner/internal/history/sqlite"
)

// TableRow is a row as eachRow selects it: the rowid, the values, and in a large database their sizes.
type TableRow struct {
	Table    string
	columns  []string
	row      sqlite.Row
	hasSizes bool
}

// position returns where the query has the value of a column, given by its index.
func position(i int) int32 { return int32(1 + i) } //nolint:gosec // a table has at most 32,767 columns

// isTooLarge says whether a value was left out of the row, to be read in parts.
func (t TableRow) isTooLarge(i int) bool {
	return t.hasSizes && t.row.Int(position(len(t.columns)+i)) > largestValue
}

// Bytes returns a column's value, or nil if there is none or it is too large to hold.
func (t TableRow) Bytes(column string) []byte {
	if i := slices.Index(t.columns, column); i >= 0 {
		return t.row.Bytes(position(i))
	}
	return nil
}

// Text is Bytes as a string.
func (t TableRow) Text(column string) string { return string(t.Bytes(column)) }

// Int returns a column as a number, if the table has it.
func (t TableRow) Int(column string) (n int64, ok bool) {
	i := slices.Index(t.columns, column)
	if i < 0 {
		return 0, false
	}
	return t.row.Int(position(i)), true
}

// EachRow visits the rows of a table that meet a condition, without loading any value that is too large.
func EachRow(db *sqlite.DB, table, condition string, visit func(TableRow)) error {
	t, from := TableRow{Table: table}, " FROM "+sqlite.Quote(table)
	each := func(selection string) error {
		return db.Each("SELECT "+selection+from+" WHERE "+condition, func(row sqlite.Row) {
			if t.row = row; t.columns == nil {
				t.columns = row.Columns()[1:]
			}
			visit(t)
		})
	}
	// Most databases are small, and preparing the guarded query would cost more than reading them.
	if db.Size <= largestValue {
		return each("NULL, *")
	}
	err := db.Each("SELECT name FROM pragma_table_info("+sqlite.Literal(table)+")", func(row sqlite.Row) {
		t.columns = append(t.columns, row.Text(0))
	})
	if err != nil {
		return err
	}
	var values, sizes strings.Builder
	for _, column := range t.columns {
		values.WriteString(", " + Bounded(sqlite.Quote(column)))
		sizes.WriteString(", octet_length(" + sqlite.Quote(column) + ")")
	}
	t.hasSizes = true
	if err := each("_rowid_" + values.String() + sizes.String()); !sqlite.IsMismatch(err) {
		return err
	}
	return each("NULL" + values.String() + sizes.String()) // a table WITHOUT ROWID
}

// Bounded selects a column only if it is small enough to hold. SQLite knows the size without loading it.
func Bounded(column string) string {
	return fmt.Sprintf("CASE WHEN octet_length(%s) <= %d THEN %[1]s END", column, largestValue)
}
