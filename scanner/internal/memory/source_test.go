package memory

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"agy-audit/internal/textfile"
)

// answers is all that a source says about a path.
func answers(source Source, path string) string {
	var all strings.Builder
	note := func(value any, err error) {
		if err != nil {
			value = textfile.Cause(err)
			if strings.Contains(err.Error(), "too many l") { // EvalSymlinks has words of its own
				value = "loop"
			}
		}
		fmt.Fprint(&all, value, "; ")
	}
	for _, stat := range []func(string) (fs.FileInfo, error){source.Lstat, source.Stat} {
		if info, err := stat(path); err == nil {
			note(info.Mode().Type(), nil)
		} else {
			note(nil, err)
		}
	}
	note(source.EvalSymlinks(path))
	note(source.Readlink(path))
	note(source.ReadFile(path))
	note(source.ReadDir(path))
	return all.String()
}

// A layer must answer as the disk does once the same files are there, whatever the links.
func TestLayersAnswerAsTheDiskWould(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links need a privilege, and errors have other words")
	}
	for seed := range uint64(60) {
		random, root := rand.New(rand.NewPCG(seed, 0)), Source{}.Resolved(t.TempDir()) //nolint:gosec // The test must repeat.
		pick := func(names ...string) string { return randomPath(random, names) }
		source := Source{}.WithCommit(root, randomCheckout(random, root), time.Time{})
		for range 3 {
			path, data := filepath.Join(root, pick("a", "b", "d")), []byte("draft")
			if random.IntN(3) == 0 {
				data = nil
			}
			drafted, err := source.WithDrafts(map[string][]byte{path: data}, time.Time{})
			if err == nil && save(path, data) == nil {
				source = drafted
			}
		}
		for range 40 {
			path := filepath.Join(root, pick("a", "b", "c", "d"))
			if got, want := answers(source, path), answers(Source{}, path); got != want {
				t.Fatalf("seed %d, %s:\n got %s\nwant %s", seed, path, got, want)
			}
		}
	}
}

// randomCheckout writes files and links below root, and returns them as a commit would.
func randomCheckout(random *rand.Rand, root string) (files []CommitFile) {
	for range 12 {
		file, content := CommitFile{Path: randomPath(random, []string{"a", "b", "c"})}, randomPath(random, []string{"a", "b", "c", "."})
		if strings.Contains(file.Path, "/") && random.IntN(2) == 0 {
			content = "../" + content
		}
		if random.IntN(2) == 0 {
			file.Mode = fs.ModeSymlink
		}
		file.Size, file.Read = func() (int, error) { return len(content), nil }, func() ([]byte, error) { return []byte(content), nil }
		if checkOut(root, file, content) == nil {
			files = append(files, file)
		}
	}
	return files
}

func randomPath(random *rand.Rand, names []string) string {
	steps := make([]string, 1+random.IntN(3))
	for i := range steps {
		steps[i] = names[random.IntN(len(names))]
	}
	return strings.Join(steps, "/")
}

// checkOut writes a file as git would: through no link, and over nothing.
func checkOut(root string, file CommitFile, content string) error {
	path := filepath.Join(root, file.Path)
	for above := path; above != root; above = filepath.Dir(above) {
		if info, err := os.Lstat(above); err == nil && (above == path || !info.IsDir()) {
			return fs.ErrExist
		}
	}
	if file.Mode == fs.ModeSymlink {
		return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.Symlink(content, path))
	}
	return save(path, []byte(content))
}

func save(path string, data []byte) error {
	if data == nil {
		return os.RemoveAll(path)
	}
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o600))
}

func TestACommitKeepsAHomeInsideItAndClosesSubmodules(t *testing.T) {
	root := Source{}.Resolved(t.TempDir())
	home := filepath.Join(root, "tmp", "home")
	if err := errors.Join(save(filepath.Join(home, "GEMINI.md"), []byte("mine")), save(filepath.Join(root, "tmp", "untracked"), []byte{})); err != nil {
		t.Fatal(err)
	}
	source := Source{}.WithCommit(root, []CommitFile{{Path: "lib", Mode: fs.ModeIrregular}}, time.Time{}, home)
	tree, err := Places{Source: source, Root: root, Home: home}.ListWorkspace(t.Context())
	if got := fmt.Sprint(tree.Files, tree.Closed); err != nil || got != "[] [lib tmp/home]" {
		t.Errorf("files and closed folders = %s, %v", got, err)
	}
	if data, err := source.ReadFile(filepath.Join(home, "GEMINI.md")); string(data) != "mine" {
		t.Errorf("the home's file = %q, %v", data, err)
	}
}
