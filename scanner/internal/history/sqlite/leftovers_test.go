package sqlite

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestOnlyTheCopiesOfEndedRunsAreRemoved(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	t.Setenv("TMP", temp)
	ours := fmt.Sprintf("agy-audit-%d-", os.Getpid())
	cases := []struct {
		file  string
		age   time.Duration
		stays bool
	}{
		{"agy-audit-2147483646-1/copy.db-wal", 0, false},
		{"agy-audit-2147483646-2/notes.txt", 0, true},
		{ours + "1/copy.db", 0, true},
		{ours + "2/copy.db", 2 * longestCopy, false},
		{"agy-audit-77/copy.db", 2 * longestCopy, false},
		{"agy-audit-2147483646/copy.db", 0, true},
		{"agy-audit-demo-1/copy.db", 2 * longestCopy, true},
	}
	for _, c := range cases {
		file, at := filepath.Join(temp, c.file), time.Now().Add(-c.age)
		if err := errors.Join(os.Mkdir(filepath.Dir(file), 0o700), os.WriteFile(file, nil, 0o600), os.Chtimes(filepath.Dir(file), at, at)); err != nil {
			t.Fatal(err)
		}
	}
	RemoveLeftovers()
	for _, c := range cases {
		if _, err := os.Stat(filepath.Dir(filepath.Join(temp, c.file))); (err == nil) != c.stays {
			t.Errorf("%s: %v", c.file, err)
		}
	}
}
