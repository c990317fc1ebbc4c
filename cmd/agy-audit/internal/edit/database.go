package edit

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// ErrInUse means that another program kept a database locked.
var ErrInUse = errors.New("it is in use: close its agent, and run this again")

// lockWait is how long SQLite waits for another program, in milliseconds.
const lockWait = "3000"

// database is one connection to another program's SQLite file.
type database struct {
	*sql.Conn
	ctx context.Context
}

// MaskDatabase lets mask overwrite each text and blob, in the rows for which rows gives a condition. It goes through
// SQLite, so a program that has the database open loses nothing. The search indexes are then built anew, and the free
// pages and the WAL emptied, since each keeps what the rows held. The file's mode and date stay.
func (*Journal) MaskDatabase(ctx context.Context, path string, rows func(table string) string, mask func([]byte) bool) error {
	return withDatabase(ctx, path, func(db database) error {
		// The search takes long and blocks no writer. The lock is only for the rows that it found.
		cells, err := db.cellsToMask(rows, mask)
		if err != nil {
			return err
		}
		steps := []func() error{db.statement("BEGIN IMMEDIATE")}
		for _, c := range cells {
			steps = append(steps, func() error { return db.maskCell(c, mask) })
		}
		if err := change(append(steps, db.rebuildIndexes("%"), db.statement("COMMIT"))...); err != nil {
			return err
		}
		return db.compact()
	})
}

// finishDatabase clears what a kill may have left behind rows that are masked. No scan would find it there.
func finishDatabase(path string) error {
	return withDatabase(context.Background(), path, database.compact)
}

func withDatabase(ctx context.Context, path string, work func(database) error) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	name := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	pool, err := sql.Open("sqlite", name.String()+"?mode=rw&_pragma=busy_timeout("+lockWait+")&_pragma=secure_delete(on)")
	if err != nil {
		return err
	}
	defer setDate(path, info.ModTime())
	defer pool.Close() // rolls back what was not committed, as a kill would
	conn, err := pool.Conn(ctx)
	if err == nil {
		defer conn.Close()
		err = work(database{conn, ctx})
	}
	if failure, ok := errors.AsType[*sqlite.Error](err); ok && primaryCode(failure) == codes.SQLITE_BUSY {
		return ErrInUse
	}
	return err
}

func primaryCode(failure *sqlite.Error) int { return failure.Code() & 0xff }

func (db database) statement(query string) func() error {
	return func() error {
		_, err := db.ExecContext(db.ctx, query)
		return err
	}
}

func (db database) compact() error {
	// VACUUM may renumber the rows that an index with content elsewhere points to.
	return change(db.statement("VACUUM"), db.rebuildIndexes("%content%=%"), func() error {
		var busy, frames, moved int
		if err := db.QueryRowContext(db.ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &frames, &moved); err != nil || busy == 0 {
			return err
		}
		return ErrInUse
	})
}

// rebuildIndexes takes the full-text tables whose definition is like a pattern. One that keeps no text cannot be rebuilt.
func (db database) rebuildIndexes(pattern string) func() error {
	return func() error {
		names, err := db.names(`SELECT name FROM sqlite_schema WHERE rootpage = 0 AND sql LIKE '%USING fts5%' AND sql LIKE ?
			AND replace(replace(sql, ' ', ''), '"', '''') NOT LIKE '%content=''''%'`, pattern)
		for _, name := range names {
			err = cmp.Or(err, db.statement(fmt.Sprintf("INSERT INTO %s (%[1]s) VALUES ('rebuild')", quoted(name)))())
		}
		return err
	}
}

func (db database) names(query string, args ...any) (names []string, err error) {
	rows, err := db.QueryContext(db.ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() && err == nil {
		names = append(names, "")
		err = rows.Scan(&names[len(names)-1])
	}
	return names, cmp.Or(err, rows.Err())
}

func quoted(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

// cell is one value. Its names are quoted, and row is the condition that picks its row.
type cell struct{ table, column, row string }

func (db database) cellsToMask(rows func(table string) string, mask func([]byte) bool) (cells []cell, err error) {
	// Of an index's own tables only the one with its text is changed. The others follow from it.
	tables, err := db.names(`SELECT name FROM pragma_table_list WHERE schema = 'main' AND name NOT LIKE 'sqlite\_%' ESCAPE '\'
		AND (type = 'table' OR type = 'shadow' AND name LIKE '%content')`)
	for _, table := range tables {
		if condition := rows(table); condition != "" && err == nil {
			var found []cell
			found, err = db.searchTable(table, condition, mask)
			cells = append(cells, found...)
		}
	}
	return cells, err
}

func (db database) searchTable(table, condition string, mask func([]byte) bool) (cells []cell, err error) {
	columns, err := db.names("SELECT name FROM pragma_table_info(?)", table)
	keys, keyErr := db.names("SELECT c.name FROM pragma_table_list(?1) t, pragma_table_info(?1) c WHERE t.wr AND c.pk", table)
	if err := cmp.Or(err, keyErr); err != nil {
		return nil, err
	}
	if keys == nil {
		keys = []string{"_rowid_"}
	}
	// The first value of each row is its key, as SQL.
	for i, key := range keys {
		keys[i] = fmt.Sprintf("'%s = ' || quote(%s)", strings.ReplaceAll(quoted(key), "'", "''"), quoted(key))
	}
	selection, values := strings.Join(keys, " || ' AND ' || "), make([]sql.RawBytes, 1+len(columns))
	targets := []any{&values[0]}
	for i, column := range columns {
		targets = append(targets, &values[1+i])
		selection = fmt.Sprintf("%s, iif(typeof(%s) IN ('text', 'blob'), CAST(%[2]s AS BLOB), NULL)", selection, quoted(column))
	}
	rows, err := db.QueryContext(db.ctx, "SELECT "+selection+" FROM "+quoted(table)+" WHERE "+condition)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() && err == nil {
		err = rows.Scan(targets...)
		for i, column := range columns {
			if found := (cell{quoted(table), quoted(column), string(values[0])}); mask(values[1+i]) {
				cells = append(cells, found)
			}
		}
	}
	// A key changes last, since it finds the row's other values.
	slices.SortStableFunc(cells, func(a, b cell) int { return strings.Count(a.row, a.column) - strings.Count(b.row, b.column) })
	return cells, cmp.Or(err, rows.Err())
}

// maskCell reads the value again, since the agent may have changed it after the search.
func (db database) maskCell(c cell, mask func([]byte) bool) error {
	var value []byte
	err := db.QueryRowContext(db.ctx, fmt.Sprintf("SELECT CAST(%s AS BLOB) FROM %s WHERE %s", c.column, c.table, c.row)).Scan(&value)
	if errors.Is(err, sql.ErrNoRows) || err == nil && !mask(value) {
		return nil
	} else if err != nil {
		return err
	}
	_, err = db.ExecContext(db.ctx, fmt.Sprintf("UPDATE %s SET %s = iif(typeof(%[2]s) = 'text', CAST(?1 AS TEXT), ?1) WHERE %s", c.table, c.column, c.row), value)
	return err
}
