package sqlite

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	ht "agy-audit/scanner/internal/history/historytest"
)

// listing changes if any file in dir is added, removed or written to.
func listing(t *testing.T, dir string) string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	for _, entry := range entries {
		info, _ := os.Stat(filepath.Join(dir, entry.Name()))
		fmt.Fprintln(&text, entry.Name(), info.Size(), info.ModTime())
	}
	return text.String()
}

func scratchTemp(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	t.Setenv("TMP", dir)
	return dir
}

func TestViewSeesEveryRowAndChangesNothing(t *testing.T) {
	steps := []ht.Step{ht.Typed("a"), ht.Reply("b")}
	for name, build := range map[string]func(*ht.Home) string{
		"at rest": func(h *ht.Home) string {
			return h.Database(ht.Chat{ID: "a b%20#c", Steps: steps})
		},
		"killed": func(h *ht.Home) string {
			return h.Database(ht.Chat{ID: "c", Steps: steps, OnlyInWAL: true})
		},
		"running and locked": func(h *ht.Home) string {
			name := h.Database(ht.Chat{ID: "c", Steps: steps[:1]})
			h.Exec(h.Open(name), "PRAGMA locking_mode = EXCLUSIVE; INSERT INTO steps (idx) VALUES (1); BEGIN; INSERT INTO steps (idx) VALUES (2)")
			return name
		},
	} {
		t.Run(name, func(t *testing.T) {
			home, temp := ht.NewHome(t), scratchTemp(t)
			path := home.Path(build(home))
			before := listing(t, filepath.Dir(path))
			var rows int64
			home.Check(View(t.Context(), path, func(db *DB) (err error) {
				rows, err = db.Int("SELECT count(*) FROM steps")
				return err
			}))
			if after := listing(t, filepath.Dir(path)); rows != 2 || after != before || listing(t, temp) != "" {
				t.Errorf("%d rows; before:\n%safter:\n%sleft behind:\n%s", rows, before, after, listing(t, temp))
			}
		})
	}
}

func TestAnAgentCanWriteDuringAViewAndItsRowIsSeen(t *testing.T) {
	home := ht.NewHome(t)
	name := home.Database(ht.Chat{ID: "c"})
	var counts []int64
	home.Check(View(t.Context(), home.Path(name), func(db *DB) error {
		return db.Each("SELECT count(*) FROM steps", func(row Row) {
			if counts = append(counts, row.Int(0)); len(counts) == 1 {
				home.Exec(home.Open(name), "INSERT INTO steps (idx) VALUES (0)")
			}
		})
	}))
	if fmt.Sprint(counts) != "[0 1]" {
		t.Errorf("the views had %v rows", counts)
	}
}

func TestACopyLosesItsNameAtOnceAndGoesOnCancelling(t *testing.T) {
	home, temp := ht.NewHome(t), scratchTemp(t)
	name := home.Database(ht.Chat{ID: "c", Steps: []ht.Step{ht.Typed("a")}, OnlyInWAL: true})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := View(ctx, home.Path(name), func(db *DB) error {
		if left := listing(t, temp); runtime.GOOS != "windows" && left != "" {
			t.Errorf("a kill would leave behind:\n%s", left)
		}
		return db.Each("SELECT * FROM steps", func(Row) { cancel() })
	})
	if !errors.Is(err, context.Canceled) || listing(t, temp) != "" {
		t.Errorf("%v; left behind:\n%s", err, listing(t, temp))
	}
}
