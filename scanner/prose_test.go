package scanner

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"agy-audit/scanner/facts"
)

// scanRules scans a workspace and a home in which AGENTS.md and the global GEMINI.md both hold the text.
func scanRules(tb testing.TB, text string) *facts.Inventory {
	tb.Helper()
	workspace, home := tb.TempDir(), tb.TempDir()
	for _, path := range []string{filepath.Join(workspace, "AGENTS.md"), filepath.Join(home, ".gemini", "GEMINI.md")} {
		if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
			tb.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			tb.Fatal(err)
		}
	}
	inventory, err := Scan(tb.Context(), Options{Path: workspace, Home: home, Now: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)})
	if err != nil {
		tb.Fatal(err)
	}
	return inventory
}

func TestANoBreakSpaceIsASpace(t *testing.T) {
	const text = "# Rules\n\n- Always use tabs in code.\n- Never use tabs in code.\n- Do not deploy until 3 March 2025.\n" +
		"- This project uses a queue for all its mail. Read `src/mail/queue.ts` first.\n\n" +
		"Call ask_question with options: [\"Ship it\", \"Other\"]\n"
	// Only sizes may differ, since the file is longer.
	sizes := regexp.MustCompile(`"\w*bytes":\d+`)
	read := func(text string) string {
		inventory := scanRules(t, text)
		encoded, err := json.Marshal([]any{inventory.Prose, inventory.Skills})
		if err != nil {
			t.Fatal(err)
		}
		return sizes.ReplaceAllString(string(encoded), "")
	}
	want := read(text)
	for _, key := range []string{"repeats", "conflicts", "deadlines", "project_clues", "questions"} {
		if !strings.Contains(want, `"`+key+`"`) {
			t.Errorf("no %s in %s", key, want)
		}
	}
	for _, space := range []string{"\u00a0", "\u202f"} {
		if got := read(strings.ReplaceAll(text, " ", space)); got != want {
			t.Errorf("with %+q:\n got %s\nwant %s", space, got, want)
		}
	}
}

// BenchmarkLongLine should show the same speed at both sizes.
func BenchmarkLongLine(b *testing.B) {
	for name, piece := range map[string]string{
		"mentions": "@a/b ", "brackets": "[a](", "labels": "@[ @a ", "includes": "@[](", "backticks": "`a`` ", "stars": "*a **", "unspaced": "a.b/",
		"sources": "src/a/b.go ", "sentences": "Never do it. ", "dates": "until 2025-01-01 ", "comments": "a <!-- @b ", "digits": "1 2 3 4 5: ",
		"options": "ask_question options: [",
	} {
		for size, bytes := range map[string]int{"40kB": 40_000, "400kB": 400_000} {
			b.Run(name+"/"+size, func(b *testing.B) {
				b.SetBytes(int64(bytes))
				for b.Loop() {
					scanRules(b, "x "+strings.Repeat(piece, bytes/len(piece)))
				}
			})
		}
	}
}
