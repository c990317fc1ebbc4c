package edit

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"agy-audit/cmd/agy-audit/internal/edit/edittest"
	"agy-audit/internal/copies"
)

func TestMain(m *testing.M) {
	Sync = func(*os.File) error { return nil }
	m.Run()
}

// place is a home folder, and a folder of files to change.
type place struct {
	t         *testing.T
	home, dir string
	notices   []string
}

func newPlace(t *testing.T) *place {
	t.Helper()
	p := &place{t: t, home: t.TempDir(), dir: t.TempDir()}
	for _, name := range []string{"edited", "linked", "renamed", "removed", "talk/log", "talk/deep/tool"} {
		check(t, os.MkdirAll(filepath.Dir(p.at(name)), 0o750))
		check(t, os.WriteFile(p.at(name), []byte("old "+name), 0o600))
		check(t, os.Chtimes(p.at(name), time.Time{}, time.Unix(1e9, 0)))
	}
	check(t, os.Chmod(p.at("talk/log"), 0o640)) //nolint:gosec // A mode to get back.
	check(t, os.Link(p.at("linked"), p.at("twin")))
	if runtime.GOOS != "windows" {
		check(t, os.Symlink("../edited", p.at("talk/link")))
	}
	return p
}

func (p *place) at(name string) string { return filepath.Join(p.dir, name) }

// with runs work under the lock, which a kill gives up too.
func (p *place) with(work func(*Journal) error) error {
	j, err := Open(p.t.Context(), p.home, time.Unix(2e9, 0).UTC(), func(s string) { p.notices = append(p.notices, s) })
	if err != nil {
		return err
	}
	defer j.Close()
	return work(j)
}

func (p *place) apply(j *Journal) error {
	_, err := j.Apply(Work{Command: "fix"}, []Write{
		{Path: p.at("new/folder/made"), After: []byte("made")},
		{Path: p.at("edited"), Before: []byte("old edited"), After: []byte("a longer text")},
		{Path: p.at("linked"), Before: []byte("old linked"), After: []byte("short")},
		{Path: p.at("new/moved"), From: p.at("renamed"), Before: []byte("old renamed"), After: []byte("moved")},
		{Path: p.at("removed"), Before: []byte("old removed")},
	})
	return err
}

func (p *place) trash(j *Journal) error {
	_, err := j.Trash(p.t.Context(), Work{Command: "clean"}, []string{p.at("talk"), p.at("talk/log"), p.at("removed")}, nil)
	return err
}

func undoLast(j *Journal) error { return j.Undo(j.Entries[len(j.Entries)-1], nil) }

func TestAFaultAtEveryStep(t *testing.T) {
	for name, work := range map[string]func(*place, *Journal) error{"apply": (*place).apply, "trash": (*place).trash} {
		for _, undoing := range []bool{false, true} {
			t.Run(fmt.Sprint(name, " undo=", undoing), func(t *testing.T) {
				p := newPlace(t)
				do := func(j *Journal) error { return work(p, j) }
				before := edittest.Read(t, p.dir)
				check(t, p.with(do))
				after := edittest.Read(t, p.dir)
				check(t, p.with(undoLast))
				edittest.Read(t, p.dir).Expect(t, before)
				edittest.EachFault(t, &BeforeWrite, func(inject func(func())) {
					p.home = t.TempDir()
					attempt := do
					if undoing {
						check(t, p.with(do))
						attempt = undoLast
					}
					inject(func() { _ = p.with(attempt) })
					edittest.Read(t, p.dir).ExpectWhole(t, before, after, "new/moved")
					check(t, p.with(func(j *Journal) error {
						if len(j.Entries) == 0 || j.Entries[0].State != Done {
							return nil
						}
						edittest.Read(t, p.dir).ExpectText(t, after)
						return undoLast(j)
					}))
					edittest.Read(t, p.dir).Expect(t, before)
				})
			})
		}
	}
}

func TestUndoRefusesLaterChanges(t *testing.T) {
	for _, name := range []string{"edited", "new/folder/made", "new/moved", "renamed", "removed"} {
		p := newPlace(t)
		check(t, p.with(p.apply))
		check(t, os.WriteFile(p.at(name), []byte("mine"), 0o600))
		mine := edittest.Read(t, p.dir)
		if err := p.with(undoLast); err == nil || !strings.Contains(err.Error(), "later changes") {
			t.Errorf("%s: %v", name, err)
		}
		edittest.Read(t, p.dir).Expect(t, mine)
	}
}

func TestRecoveryMendsATornFileAndSparesAnEditedOne(t *testing.T) {
	p := newPlace(t)
	check(t, p.with(func(j *Journal) error {
		check(t, p.apply(j))
		j.Entries[0].State = Writing
		return j.save(j.Entries[0])
	}))
	check(t, os.WriteFile(p.at("linked"), []byte("shortinked"), 0o600))
	check(t, os.WriteFile(p.at("edited"), []byte("mine, and no mixture"), 0o600))
	check(t, p.with(func(*Journal) error { return nil }))
	expectContent(t, p.at("twin"), "old linked")
	expectContent(t, p.at("edited"), "mine, and no mixture")
	if len(p.notices) != 1 || !strings.Contains(p.notices[0], p.at("edited")) {
		t.Errorf("the user heard %q", p.notices)
	}
}

func TestTrashSparesAFileThatIsWrittenMeanwhile(t *testing.T) {
	p := newPlace(t)
	err := p.with(func(j *Journal) error {
		_, err := j.Trash(t.Context(), Work{}, []string{p.at("talk"), p.at("removed")}, func(done, total int64) {
			if done == total {
				check(t, os.WriteFile(p.at("removed"), []byte("resumed"), 0o600))
			}
		})
		return err
	})
	if !errors.Is(err, ErrChanged) {
		t.Errorf("got %v", err)
	}
	expectContent(t, p.at("removed"), "resumed")
	expectContent(t, p.at("talk/log"), "old talk/log")
}

func TestADamagedArchiveRestoresNothing(t *testing.T) {
	p := newPlace(t)
	check(t, p.with(p.apply))
	after, archive := edittest.Read(t, p.dir), filepath.Join(stateDir(p.home), "journal", "1.tar")
	data, err := os.ReadFile(archive)
	check(t, err)
	check(t, os.WriteFile(archive, []byte(strings.Replace(string(data), "old removed", "OLD removed", 1)), 0o600))
	if err := p.with(undoLast); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("got %v", err)
	}
	edittest.Read(t, p.dir).Expect(t, after)
}

func TestWorkWithoutBackupLeavesNoCopy(t *testing.T) {
	edittest.EachFault(t, &BeforeWrite, func(inject func(func())) {
		p := newPlace(t)
		before := edittest.Read(t, p.dir)
		after := maps.Clone(before)
		after["edited"], after["renamed"] = edittest.File{Text: "*** edited"}, edittest.File{Text: "***"}
		inject(func() {
			_ = p.with(func(j *Journal) error {
				return j.WithoutBackup(Work{Command: "redact"}, []copies.File{{Path: p.at("edited")}, {Path: p.at("renamed")}}, func() error {
					plan := func() ([]copies.Patch, error) { return []copies.Patch{{Bytes: []byte("***")}}, nil }
					return errors.Join(j.Patch(p.at("edited"), plan), j.Replace(p.at("renamed"), contentOf([]byte("***"))))
				})
			})
		})
		check(t, p.with(func(*Journal) error { return nil }))
		edittest.Read(t, p.dir).ExpectWhole(t, before, after)
		if _, err := os.Lstat(p.at(draftName)); err == nil {
			t.Error("a draft is left")
		}
		for name, file := range edittest.Read(t, p.home) {
			if strings.Contains(file.Text, "old ") {
				t.Errorf("%s holds a copy", name)
			}
		}
	})
}

func TestTheJournalIsBoundedAndPrivate(t *testing.T) {
	p := newPlace(t)
	check(t, p.with(func(j *Journal) error {
		err := p.trash(j)
		for i := range mostEntries + 3 {
			_, failure := j.Apply(Work{}, []Write{{Path: p.at(fmt.Sprint(i)), After: []byte{}}})
			err = errors.Join(err, failure)
		}
		return err
	}))
	entries, err := Entries(p.home)
	check(t, err)
	if len(entries) != mostEntries+1 || !entries[0].Trash || entries[1].ID != 5 {
		t.Errorf("%d entries, from %+v and %+v", len(entries), entries[0], entries[1])
	}
	for name, file := range edittest.Read(t, stateDir(p.home)) {
		if file.Mode&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s has the mode %v", name, file.Mode)
		}
	}
	check(t, os.Truncate(entries[len(entries)-1].Archive, mostBytes))
	check(t, p.with(func(j *Journal) error {
		_, err := j.Apply(Work{}, []Write{{Path: p.at("edited"), Before: []byte("old edited")}})
		return err
	}))
	if entries, _ = Entries(p.home); len(entries) != 2 {
		t.Errorf("%d entries are left beside a large one, want the trash and the newest", len(entries))
	}
}

func TestOneRunWritesAtATime(t *testing.T) {
	p, waits, done := newPlace(t), make(chan string), make(chan int)
	check(t, p.with(func(j *Journal) error {
		go func() {
			second, err := Open(t.Context(), p.home, time.Time{}, func(s string) { waits <- s })
			if err != nil {
				close(done)
				return
			}
			second.Close()
			done <- len(second.Entries)
		}()
		<-waits
		return p.apply(j)
	}))
	if seen := <-done; seen != 1 {
		t.Errorf("the second run saw %d entries", seen)
	}
}

func TestANameThatIsNotUTF8IsKept(t *testing.T) {
	for _, name := range []Path{"/caf\xe9", `"quoted"`, "/café"} {
		var back Path
		text, _ := name.MarshalText()
		if check(t, back.UnmarshalText([]byte(strings.ToValidUTF8(string(text), "?")))); back != name {
			t.Errorf("%q came back as %q", name, back)
		}
	}
}

// The sample is what apply and then trash left, with /sample for the folder of the files.
func TestVersion1StillOpens(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the sample has Unix paths")
	}
	p := newPlace(t)
	before := edittest.Read(t, p.dir)
	check(t, p.with(p.apply))
	check(t, os.RemoveAll(p.at("talk")))
	p.home = t.TempDir()
	check(t, os.CopyFS(stateDir(p.home), os.DirFS("testdata/version-1")))
	rewrite := func(id int, old, replacement string) {
		record, err := fs.ReadFile(os.DirFS(stateDir(p.home)), fmt.Sprintf("journal/%d.json", id))
		check(t, err)
		check(t, os.WriteFile(recordPath(stateDir(p.home), id), []byte(strings.ReplaceAll(string(record), old, replacement)), 0o600))
	}
	rewrite(1, `"/sample`, `"`+p.dir)
	rewrite(2, `"/sample`, `"`+p.dir)
	check(t, p.with(func(j *Journal) error {
		copies := 0
		check(t, j.Entries[1].EachCopy(func(Step, *Snapshot, io.Reader) error { copies++; return nil }))
		if copies != 2 {
			t.Errorf("the trash has %d files", copies)
		}
		return errors.Join(j.Undo(j.Entries[1], nil), j.Undo(j.Entries[0], nil))
	}))
	edittest.Read(t, p.dir).ExpectText(t, before)

	rewrite(2, `"version": 1`, `"version": 2`)
	if err := p.with(p.apply); err == nil || !strings.Contains(err.Error(), "upgrade agy-audit") {
		t.Errorf("a newer version gave %v", err)
	}
}
