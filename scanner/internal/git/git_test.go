package git

import (
	"bufio"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// sample is a repository that a test makes with real git.
type sample struct {
	*testing.T
	root string
}

func (s sample) git(stdin string, args ...string) string {
	s.Helper()
	out, err := (&Repository{ctx: s.Context(), root: s.root}).run(stdin, args...)
	s.check(err)
	return strings.TrimSpace(out)
}

func (s sample) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s sample) write(name, content string) {
	s.Helper()
	s.check(os.MkdirAll(filepath.Dir(filepath.Join(s.root, name)), 0o750))
	s.check(os.WriteFile(filepath.Join(s.root, name), []byte(content), 0o600))
}

func (s sample) open() *Repository {
	var all Repositories
	s.Cleanup(all.Close)
	return all.Open(s.root)
}

// newSample makes a random history on the branches main and side, with merges, equal dates and wrong clocks.
func newSample(t *testing.T, seed uint64, commits int) sample {
	t.Helper()
	s, random := sample{t, t.TempDir()}, rand.New(rand.NewPCG(seed, 0)) //nolint:gosec // It must repeat.
	s.git("", "init", "--initial-branch=main")
	var script strings.Builder
	for i := 1; i <= commits; i++ {
		fmt.Fprintf(&script, "commit refs/heads/%s\nmark :%d\ncommitter A <a@example.com> %d +0000\ndata 0\n",
			[]string{"main", "side"}[i%2], i, 1e9+i/2+random.IntN(3))
		if i > 1 {
			fmt.Fprintf(&script, "from :%d\n", max(1, i-2))
		}
		if i > 3 && i < commits-1 && random.IntN(3) == 0 {
			fmt.Fprintf(&script, "merge :%d\n", i-1)
		}
		fmt.Fprintf(&script, "M 644 inline docs/é %d.md\ndata <<END\nversion %d\nEND\n", random.IntN(4), i)
	}
	s.git(script.String(), "-c", "fastimport.unpackLimit=1000", "fast-import")
	return s
}

func (s sample) history(r *Repository, revision string) (ids []string, err error) {
	tip, err := r.Resolve(revision)
	s.check(err)
	for c, err := range r.History(s.Context(), tip) {
		if err != nil {
			return ids, err
		}
		ids = append(ids, c.ID)
	}
	return ids, nil
}

func everything(string) bool { return true }

// answers gives all that the package can say of a repository.
func (s sample) answers() string {
	r := s.open()
	head, _ := r.Head()
	return fmt.Sprintln(s.history(r, "HEAD")) + fmt.Sprintln(r.Versions(s.Context(), everything)) + fmt.Sprintln(r.Tree(head)) +
		fmt.Sprintln(r.Renames(head)) + fmt.Sprintln(r.Pushed(s.Context())) + fmt.Sprintln(r.Index()) + fmt.Sprintln(r.StagedRenames())
}

func TestOneLogGivesWhatGitGives(t *testing.T) {
	for seed := range uint64(3) {
		s := newSample(t, seed, 24)
		s.git("", "update-ref", "refs/remotes/origin/side", "side~2")
		loose := s.git("", "-c", "user.name=A", "-c", "user.email=a@example.com", "commit-tree", "-m", "On no branch", "-p", "main~1", "main^{tree}")
		r := s.open()
		for _, revision := range []string{"HEAD", "side", "main~3", loose} {
			got, err := s.history(r, revision)
			if want := strings.Fields(s.git("", "log", "--format=%H", revision)); err != nil || !slices.Equal(got, want) {
				t.Errorf("seed %d, %s: got %q and %v, want %q", seed, revision, got, err, want)
			}
		}
		versions, err := r.Versions(t.Context(), everything)
		s.check(err)
		var got []string
		for _, v := range versions {
			got = append(got, v.Commit)
		}
		if want := strings.Fields(s.git("", "log", "--format=%H", "--date-order", "--reverse", "HEAD", "--all")); !slices.Equal(slices.Compact(got), want) {
			t.Errorf("seed %d: got versions in %q, want %q", seed, got, want)
		}
		pushed, err := r.Pushed(t.Context())
		if want := strings.Fields(s.git("", "rev-list", "side~2")); err != nil || len(pushed) != len(want) || pushed[want[len(want)-1]] != "origin/side" {
			t.Errorf("seed %d: got %q and %v as pushed, want %q", seed, pushed, err, want)
		}
	}
}

func TestALongLogKeepsItsOrderAndEndsAtDamage(t *testing.T) {
	const commits = (longHistory + 3) * batchSize
	s := newSample(t, 0, commits)
	want := strings.Fields(s.git("", "rev-list", "HEAD", "--branches"))
	read := func() (ids []string, err error) {
		logged, err := s.open().log.all(t.Context())
		for _, c := range logged {
			if ids = append(ids, c.ID); len(c.Parents) < 2 && len(c.Changes) != 1 {
				t.Errorf("%s has the changes %v", c.ID, c.Changes)
			}
		}
		return ids, err
	}
	if got, err := read(); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %d commits and %v, want %d in git's order", len(got), err, len(want))
	}

	// A commit whose tree is lost, dated so that it falls into a batch of the second half.
	const before = (longHistory+1)*batchSize + batchSize/2
	at := s.git("", "log", "-1", "--format=%ct", want[before])
	text := fmt.Sprintf("tree %s\nauthor A <a@example.com> %s +0000\ncommitter A <a@example.com> %[2]s +0000\n\nLost\n", strings.Repeat("1", 40), at)
	lost := s.git(text, "hash-object", "-t", "commit", "-w", "--stdin")
	s.write(".git/refs/heads/lost", lost+"\n")
	want = strings.Fields(s.git("", "rev-list", "HEAD", "--branches"))
	if got, err := read(); !errors.Is(err, ErrDamaged) || len(got) < before-batchSize/2 || !slices.Equal(got, want[:len(got)]) || slices.Contains(got, lost) {
		t.Errorf("got %d commits and %v, want damage after about %d", len(got), err, before)
	}
}

func TestACommitsFilesCanBeRead(t *testing.T) {
	s := newSample(t, 0, 2)
	r := s.open()
	head, _ := r.Head()
	entries, err := r.Tree(head)
	s.check(err)
	file := entries[len(entries)-1]
	if id, _ := r.Lookup(head, file.Path); id != file.ID || !entries[0].Mode.IsDir() || !strings.HasPrefix(file.Path, "docs/é ") {
		t.Errorf("got %v, and %q by its path", entries, id)
	}
	if _, err := r.Blob(file.ID, 3); !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v past the limit", err)
	}
	if _, err := r.Blob(strings.Repeat("1", 40), 100); !errors.Is(err, ErrDamaged) {
		t.Errorf("got %v for an object that is not there", err)
	}
	if content, err := r.Blob(file.ID, 100); !strings.HasPrefix(string(content), "version ") {
		t.Errorf("got %q and %v", content, err)
	}
}

func TestManyFilesComeInOrderAndEachFaultStaysWithItsFile(t *testing.T) {
	const limit = mostKeptBytes / 8
	s := newSample(t, 0, 1)
	want := map[string]string{}
	for _, content := range []string{"", "short", strings.Repeat("x", limit+1)} {
		want[s.git(content, "hash-object", "-w", "--stdin")] = content
	}
	for i := range 10 { // more than is kept
		content := strings.Repeat(fmt.Sprint(i), limit)
		want[s.git(content, "hash-object", "-w", "--stdin")] = content
	}
	ids := slices.Repeat(slices.Sorted(maps.Keys(want)), 3)
	ids = slices.Insert(ids, 20, strings.Repeat("1", 40))
	r, i := s.open(), 0
	for range r.Contents(ids[5:], limit) {
		break // What was read ahead must not become the next answer.
	}
	for got, err := range r.Contents(ids, limit) {
		content, exists := want[ids[i]]
		var wantErr error
		if !exists {
			wantErr = ErrDamaged
		} else if len(content) > limit {
			content, wantErr = "", ErrTooLarge
		}
		if got != content || !errors.Is(err, wantErr) {
			t.Errorf("file %d: got %d bytes and %v, want %d and %v", i, len(got), err, len(content), wantErr)
		}
		i++
	}
	if i != len(ids) {
		t.Errorf("got %d of %d files", i, len(ids))
	}
}

func TestNoSettingChangesAnAnswer(t *testing.T) {
	s := newSample(t, 1, 8)
	s.git("", "read-tree", "side")
	s.git("", "update-ref", "refs/remotes/origin/side", "side")
	want := s.answers()
	s.git("", "replace", "--graft", "main~1")
	s.git("", "-c", "user.name=A", "-c", "user.email=a@example.com", "notes", "add", "-m", ":100644 note", "main")
	s.write(".git/info/grafts", s.git("", "rev-parse", "side")+"\n")
	s.write(".mailmap", "B <b@example.com> <a@example.com>\n")
	s.write(".git/config", `[core]
		abbrev = 4
		quotePath = true
		useReplaceRefs = true
	[i18n]
		logOutputEncoding = UTF-16
		commitEncoding = UTF-16
	[log]
		showRoot = false
		showSignature = true
		follow = true
		decorate = full
		abbrevCommit = true
		date = nonsense
		diffMerges = nonsense
		mailmap = true
	[diff]
		renames = copies
		renameLimit = 1
		orderFile = absent
		relative = true
		algorithm = nonsense
		ignoreSubmodules = all
	[format]
		pretty = nonsense
	[color]
		ui = always
		diff = always
	[notes]
		displayRef = refs/notes/*
	[mailmap]
		blob = HEAD:absent
	[grep]
		patternType = nonsense
	[alias]
		rev-list = !false
	`)
	if got := s.answers(); got != want || strings.Count(want, "<nil>") != strings.Count(want, "\n") {
		t.Errorf("got\n%s\nwant, with no error,\n%s", got, want)
	}
}

func TestDamageIsNamedAndHidesNoMoreThanItMust(t *testing.T) {
	lose := func(revision string) func(sample) {
		return func(s sample) {
			id := s.git("", "rev-parse", revision)
			s.check(os.Remove(filepath.Join(s.root, ".git", "objects", id[:2], id[2:])))
		}
	}
	garble := func(name, content string) func(sample) { return func(s sample) { s.write(".git/"+name, content) } }
	for name, c := range map[string]struct {
		damage func(sample)
		// whole is a branch whose history is not touched.
		whole string
	}{
		"an empty ref":                  {garble("refs/heads/main", ""), "side"},
		"a garbled ref":                 {garble("refs/heads/side", "\x00\x00"), "main"},
		"a ref to nothing":              {garble("refs/heads/main", strings.Repeat("1", 40)+"\n"), "side"},
		"garbled packed refs":           {garble("packed-refs", "nonsense\n"), ""},
		"a lost ref":                    {func(s sample) { s.check(os.Remove(filepath.Join(s.root, ".git/refs/heads/main"))) }, "side"},
		"a lost commit":                 {lose("main~1"), ""},
		"a lost tree on another branch": {lose("side^{tree}"), "main"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSample(t, 0, 4)
			c.damage(s)
			r := s.open()
			if _, err := r.Versions(t.Context(), everything); !errors.Is(err, ErrDamaged) {
				t.Errorf("got %v, want damage", err)
			}
			if c.whole == "" {
				return
			}
			if got, err := s.history(r, c.whole); err != nil || !slices.Equal(got, strings.Fields(s.git("", "rev-list", c.whole))) {
				t.Errorf("got %q and %v for the branch that is whole", got, err)
			}
		})
	}
}

func TestRepositoriesThatNoScanUsesAreClosed(t *testing.T) {
	var all Repositories
	defer all.Close()
	scan := func(root string) (*Repository, func()) { done := all.Use(); return all.Open(root), done }
	slow, endSlow := scan("slow")
	_, end := scan("quick")
	end()
	if slow.ctx.Err() != nil {
		t.Error("a repository was closed under a running scan")
	}
	endSlow()
	last, end := scan("last")
	end()
	if slow.ctx.Err() == nil || len(all.byRoot) != 1 || all.Open("last") != last {
		t.Errorf("%d repositories are kept, want only the last", len(all.byRoot))
	}
}

func FuzzParseLog(f *testing.F) {
	f.Add("one\x00:000000 100644 00 b1 A\x00a b.md\x00:100644 100644 b1 b1 R100\x00a\x00b\x00" +
		"two\x00::100644 100644 100755 b3 b4 b5 MM\x00:odd\nname\x00" + endMark + "\n")
	f.Fuzz(func(t *testing.T, log string) {
		given := make(chan *Commit, 2)
		err := parseLog(bufio.NewReader(strings.NewReader(log)), []*Commit{{ID: "one"}, {ID: "two"}}, given)
		close(given)
		for c := range given {
			if !strings.Contains(log, c.ID) || slices.ContainsFunc(c.Changes, func(c Change) bool { return !strings.Contains(log, c.Path+"\x00") }) {
				t.Errorf("got %+v", c)
			}
		}
		if err == nil && !strings.Contains(log, endMark+"\n") {
			t.Error("a log that was cut short passed for whole")
		}
	})
}

func FuzzParseTree(f *testing.F) {
	f.Add([]byte("100644 a b\x00id40000 ..\x00id"))
	f.Fuzz(func(t *testing.T, content []byte) {
		for name, entry := range parseTree(content, 2) {
			if name == ".." || strings.Contains(name, "/") || len(entry.ID) != 4 {
				t.Errorf("got %+v", entry)
			}
		}
	})
}
