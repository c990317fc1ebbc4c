package main

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// snapshot describes each file and folder below dir by its date and content.
func snapshot(t *testing.T, dir string) map[string]string {
	t.Helper()
	tree, found := os.DirFS(dir), map[string]string{}
	err := fs.WalkDir(tree, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := fs.Stat(tree, name) // on Windows a listing's dates can lag
		if err != nil {
			return err
		}
		content, _ := fs.ReadFile(tree, name) // a folder has none
		found[name] = fmt.Sprint(info.ModTime(), info.Mode(), sha256.Sum256(content))
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestReadingCommandsChangeNothing(t *testing.T) {
	w := newWorld(t)
	demo, temporary := t.TempDir(), t.TempDir()
	if result := w.run("demo", demo); result.code != 0 {
		t.Fatal(result.stderr)
	}
	t.Setenv("TMPDIR", temporary)
	t.Setenv("TMP", temporary)
	before := snapshot(t, demo)
	t.Chdir(filepath.Join(demo, "shop"))
	for _, command := range []string{"scan", "context", "facts", "review", "report", "fix"} {
		if result := w.run(command, "--home", "../home"); result.code == exitFailure || result.stdout == "" {
			t.Errorf("%s failed: %s", command, result.stderr)
		}
		if !maps.Equal(snapshot(t, demo), before) || len(snapshot(t, temporary)) > 1 {
			t.Fatalf("%s changed a file, or left one behind", command)
		}
	}
}

func TestARepositoryCannotMakeGitRunAProgram(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the program is a shell script")
	}
	w := newWorld(t)
	w.write("AGENTS.md", "Prices are in `src/money.ts`.\nUse "+fakeKey("github", "removed")+".\n")
	w.write("src/money.ts", "export {}\n")
	w.write(".gitattributes", "* filter=trap diff=trap\n")
	w.commit(20)
	w.check(runGit(w.repo, testNow, "mv", "src/money.ts", "src/price.ts"))
	w.commit(10)
	w.write("AGENTS.md", "Prices are in `src/money.ts`.\nNot committed yet.\n")

	trap, sprung := w.path("~/trap"), w.path("~/sprung")
	w.write("~/trap", "#!/bin/sh\necho \"$*\" >>'"+sprung+"'\n")
	w.check(os.Chmod(trap, 0o700)) //nolint:gosec // It must be able to run.
	for _, key := range []string{
		"core.fsmonitor", "core.pager", "filter.trap.clean", "filter.trap.smudge", "filter.trap.process",
		"diff.trap.textconv", "diff.trap.command", "diff.external", "gpg.program",
	} {
		w.check(runGit(w.repo, testNow, "config", key, trap))
	}
	findings := w.scan()
	if pathsOf(findings, "stale-path") == nil || pathsOf(findings, "secret-in-git") == nil {
		t.Errorf("git's evidence was not used: %q", findingLines(findings))
	}
	if _, err := os.Stat(sprung); err == nil {
		t.Error("git ran the repository's program")
	}
}
