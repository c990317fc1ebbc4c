package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"agy-audit/cmd/agy-audit/internal/edit"
	"agy-audit/cmd/agy-audit/internal/edit/edittest"
)

const misspeltRule = "---\ntrigger: alwaysOn\n---\n"

func (w *world) tree(t *testing.T) edittest.Tree {
	t.Helper()
	return edittest.Read(t, filepath.Dir(w.repo))
}

func (w *world) mustRun(args ...string) string {
	w.tb.Helper()
	result := w.run(args...)
	if result.code != exitClean {
		w.tb.Fatalf("%q ended with %d: %s", args, result.code, result.stderr)
	}
	return result.stdout
}

func (w *world) undoAll() {
	w.tb.Helper()
	for said := ""; !strings.Contains(said, "Nothing to undo"); {
		said = w.mustRun("undo", "--write")
	}
}

func TestAFaultAtEveryWriteOfACommand(t *testing.T) {
	move := []string{"move", "~/.gemini/GEMINI.md:3", "--to", "web", "--agent", "antigravity", "--write"}
	// The journal's own tests try each kind of fault on each kind of write.
	for kind, args := range map[string][]string{"kill": {"fix", "--agent", "antigravity", "--write"}, "full": move, "once": {"undo", "--write"}} {
		t.Run(args[0], func(t *testing.T) {
			w := newWorld(t)
			w.write(".agents/rules/a.md", misspeltRule+"Be brief.\n")
			w.write(".agents/rules/b.mdc", "---\ntrigger: always_on\n---\nBe kind.\n")
			w.write("web/index.html", "")
			w.write("~/.gemini/GEMINI.md", "Be exact.\n\n## Shop\nRound down.\n")
			before, done := w.tree(t), args
			if args[0] == "undo" {
				done = move
			}
			w.mustRun(done...)
			after := w.tree(t)
			w.undoAll()
			edittest.EachFault(t, &edit.BeforeWrite, func(inject func(func())) {
				if args[0] == "undo" {
					w.mustRun(done...)
				}
				var result ran
				inject(func() { result = w.run(args...) })
				w.tree(t).ExpectWhole(t, before, after)
				if result.code == exitClean && args[0] != "undo" {
					w.tree(t).ExpectText(t, after)
				} else if strings.Contains(result.stderr, "othing was changed") {
					w.tree(t).Expect(t, before)
				}
				w.undoAll()
				w.tree(t).Expect(t, before)
				w.check(os.RemoveAll(w.path("~/.local")))
			}, kind)
		})
	}
}

// saveAsPeopleDo writes a file with some line end, encoding and mode, and perhaps behind a link or with a second name.
func saveAsPeopleDo(w *world, random *rand.Rand, name, text string) {
	text = strings.ReplaceAll(strings.TrimSuffix(text, []string{"", "\n"}[random.IntN(2)]), "\n", []string{"\n", "\r\n"}[random.IntN(2)])
	switch form := random.IntN(5); form {
	case 0:
		text = "\uFEFF" + text
	case 1, 2:
		text, _ = unicode.UTF16(form == 1, unicode.UseBOM).NewEncoder().String(text)
	case 3:
		text += " caf\xe9"
	}
	other := filepath.Join(filepath.Dir(filepath.Dir(name)), "kept-"+filepath.Base(name)+".txt")
	if other = filepath.ToSlash(other); strings.HasPrefix(name, "~") && !strings.HasPrefix(other, "~") {
		other = "~/" + other
	}
	w.write(name, text)
	if runtime.GOOS == "windows" {
		return
	}
	w.check(os.Chmod(w.path(name), []os.FileMode{0o600, 0o644, 0o664, 0o755}[random.IntN(4)]))
	switch random.IntN(4) {
	case 0:
		w.check(os.Link(w.path(name), w.path(other)))
	case 1:
		w.check(errors.Join(os.Rename(w.path(name), w.path(other)), os.Symlink(w.path(other), w.path(name))))
	}
}

func saveChats(w *world, random *rand.Rand, body string) {
	for chat := range 4 {
		session := fmt.Sprint("~/.claude/projects/p/chat", chat)
		w.write(session+".jsonl", chatLine(filler(session, random.IntN(4000))))
		saveAsPeopleDo(w, random, session+"/tool-results/out.txt", body)
	}
}

func TestUndoGivesBackEveryByte(t *testing.T) {
	const body = "# Notes é😀\n\nSee [the guide](guide.txt).\n\n## One\n- a\n  - b\n- c\n\n## Two\n```\ncode\n```\n"
	changes := 0
	for seed := range uint64(8) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			w, random := newWorld(t), rand.New(rand.NewPCG(seed, 16)) //nolint:gosec // The test must repeat.
			files := []string{"AGENTS.md", "~/.gemini/GEMINI.md", ".agents/rules/a.md", ".agents/rules/b.mdc"}
			for i, header := range []string{"", "", misspeltRule, "---\nglobs: *.go\nalwaysApply: false\n---\n"} {
				saveAsPeopleDo(w, random, files[i], header+strings.ReplaceAll(body, "Notes", fmt.Sprint("Notes ", i)))
			}
			w.write("guide.txt", "")
			saveChats(w, random, body)
			trees := []edittest.Tree{w.tree(t)}
			for range 7 {
				args := []string{"fix", "--write"}
				if to := append([]string{".", "~", "docs/new.md"}, files...); random.IntN(4) > 0 {
					args = []string{"move", fmt.Sprint(files[random.IntN(3)], ":", 1+random.IntN(12)), "--to", to[random.IntN(6)], "--write"}
				}
				if random.IntN(4) == 0 {
					args = []string{"clean", []string{"--older-than=1d", fmt.Sprint("chat", random.IntN(4))}[random.IntN(2)], "--write"}
				}
				if result := w.run(args...); strings.Contains(result.stdout, "agy-audit undo") {
					trees = append(trees, w.tree(t))
				} else if w.tree(t).Expect(t, trees[len(trees)-1]); strings.Contains(result.stderr, "internal error") {
					t.Fatal(result.stderr)
				}
			}
			for changes += len(trees) - 1; len(trees) > 1; {
				trees = trees[:len(trees)-1]
				w.mustRun("undo", "--write")
				w.tree(t).Expect(t, trees[len(trees)-1])
			}
		})
	}
	if changes < 16 {
		t.Errorf("only %d of the commands changed anything", changes)
	}
}

type failingWriter struct{ err error }

func (w failingWriter) Write([]byte) (int, error) { return 0, w.err }

func TestOutputThatCannotBeWrittenIsAFailure(t *testing.T) {
	w := newWorld(t)
	w.write(".agents/rules/a.md", misspeltRule+"Be brief.\n")
	for _, line := range []string{"scan", "context", "policies", "explain stale-path", "facts", "--help", "--version", "undo --list", "fix", "fix --write"} {
		for _, cause := range []error{syscall.ENOSPC, syscall.EPIPE} {
			var stderr strings.Builder
			a := &app{stdout: failingWriter{cause}, stderr: &stderr, now: func() time.Time { return testNow }}
			if code := a.run(t.Context(), strings.Fields(line)); code != exitFailure || (stderr.Len() == 0) != errors.Is(cause, syscall.EPIPE) {
				t.Errorf("%s, with %v: exit code %d, and %q", line, cause, code, &stderr)
			}
		}
	}
	if found := w.scan(); len(found) > 0 {
		t.Errorf("fix --write left %q", findingLines(found))
	}
}
