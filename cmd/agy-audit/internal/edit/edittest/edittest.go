// Package edittest helps the tests of each command that writes to show that nothing is lost.
package edittest

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// File is a file's bytes or a link's target, with its mode and, for a regular file, its date.
type File struct {
	Text     string
	Mode     fs.FileMode
	Modified int64
}

// Tree is all that is below a folder, by slash-separated name.
type Tree map[string]File

// Read lists a folder, without git's files and the journal.
func Read(t *testing.T, dir string) Tree {
	t.Helper()
	tree := Tree{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		if entry.Name() == ".git" || name == "home/.local" {
			return fs.SkipDir
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		file, data := File{Mode: info.Mode()}, []byte(nil)
		if info.Mode().IsRegular() {
			data, err = os.ReadFile(filepath.Join(dir, name))
			file.Text, file.Modified = string(data), info.ModTime().UnixNano()
		} else if !info.IsDir() {
			file.Text, err = os.Readlink(filepath.Join(dir, name))
		}
		tree[name] = file
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

// Expect demands the same names, bytes, modes and dates.
func (tree Tree) Expect(t *testing.T, want Tree) {
	t.Helper()
	tree.compare(t, want, func(a, b File) bool { return a == b })
}

// ExpectText demands the same names and bytes.
func (tree Tree) ExpectText(t *testing.T, want Tree) {
	t.Helper()
	tree.compare(t, want, func(a, b File) bool { return a.Text == b.Text })
}

func (tree Tree) compare(t *testing.T, want Tree, equal func(a, b File) bool) {
	t.Helper()
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(tree)), slices.Sorted(maps.Keys(want))) {
		got, isThere := tree[name]
		if wanted, isWanted := want[name]; isThere != isWanted || !equal(got, wanted) {
			t.Fatalf("%s is %#v (there: %t), want %#v (there: %t)", name, got, isThere, wanted, isWanted)
		}
	}
}

// ExpectWhole demands that each file is as in before or as in after. A renamed one may still have its old text.
func (tree Tree) ExpectWhole(t *testing.T, before, after Tree, renamed ...string) {
	t.Helper()
	for name, file := range tree {
		old, wasThere := before[name]
		next, willBeThere := after[name]
		whole := wasThere && file.Text == old.Text || willBeThere && file.Text == next.Text || strings.HasSuffix(name, "-draft.tmp")
		for _, other := range before {
			whole = whole || slices.Contains(renamed, name) && other.Text == file.Text
		}
		if !whole {
			t.Fatalf("%s is not whole: %q", name, file.Text)
		}
	}
	for name := range before {
		_, stays := after[name]
		if _, isThere := tree[name]; stays && !isThere {
			t.Fatalf("%s is gone", name)
		}
	}
}

var errInjected = fmt.Errorf("injected: %w", syscall.ENOSPC)

// EachFault calls trial for each write that its command makes, and each of three faults there: one error, a disk that
// stays full, and a kill. trial passes the command to inject. hook is &edit.BeforeWrite, so the test cannot be parallel.
// kinds, if given, are some of once, full and kill.
func EachFault(t *testing.T, hook *func() error, trial func(inject func(command func())), kinds ...string) {
	t.Helper()
	if kinds == nil {
		kinds = []string{"once", "full", "kill"}
	}
	harmless, step, kind := *hook, 0, ""
	defer func() {
		if *hook = harmless; t.Failed() {
			t.Logf("the fault was %q at write %d", kind, step)
		}
	}()
	for reached := true; reached && !t.Failed(); {
		step++
		for _, kind = range kinds {
			writes := 0
			trial(func(command func()) {
				*hook = func() error { return fault(kind, &writes, step) }
				defer func() {
					*hook = harmless
					if cause := recover(); cause != nil && cause != any(errInjected) {
						panic(cause)
					}
				}()
				command()
			})
			reached = writes >= step
		}
	}
	if step < 2 {
		t.Fatal("the command wrote nothing")
	}
}

func fault(kind string, writes *int, step int) error {
	switch *writes++; {
	case *writes < step, *writes > step && kind == "once":
		return nil
	case kind == "kill":
		panic(errInjected)
	}
	return errInjected
}
