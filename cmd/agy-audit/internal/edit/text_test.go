package edit

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"unicode/utf16"

	"golang.org/x/text/encoding/unicode"

	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// scanned writes a file, and describes it as a scan that saw text would.
func scanned(t *testing.T, data, text string) facts.File {
	t.Helper()
	path := filepath.Join(t.TempDir(), "rule.md")
	check(t, os.WriteFile(path, []byte(data), 0o600))
	return facts.File{Path: "rule.md", Disk: path, Bytes: len(data), Digest: sha256.Sum256([]byte(data)), Text: text}
}

// planned is a file after some fixes, with the reasons for those that were refused.
type planned struct {
	File
	refused []error
}

func plan(t *testing.T, file facts.File, fixes ...finding.Edit) (p planned) {
	t.Helper()
	text, err := Draft{}.Open(file)
	check(t, err)
	for _, fix := range fixes {
		if err := text.Replace(fix); err != nil {
			p.refused = append(p.refused, err)
		}
	}
	saved, err := Draft{}.With(text)
	check(t, err)
	p.File = saved[0]
	return p
}

func write(t *testing.T, change planned) error {
	t.Helper()
	return (&place{t: t, home: t.TempDir()}).with(func(j *Journal) error {
		_, err := j.Apply(Work{}, []Write{change.Write})
		return err
	})
}

func expectContent(t *testing.T, path, want string) {
	t.Helper()
	got, err := os.ReadFile(path)
	check(t, err)
	if string(got) != want {
		t.Fatalf("the file holds %q, want %q", got, want)
	}
	if litter, _ := filepath.Glob(filepath.Join(filepath.Dir(path), ".agy-audit-*")); litter != nil {
		t.Fatalf("left behind: %s", litter)
	}
}

// draft is a random file in three forms: as scanned, as on disk, and as it must be after the fixes.
type draft struct {
	seen, before, after string
	fixes               []finding.Edit
}

func randomDraft(random *rand.Rand, ends []string, invalid bool) (d draft) {
	words := []string{"old", "old", "oldold", " ", "\t", "é", "😀", "日本", "secret", "\xe9 "}
	if !invalid {
		words = words[:len(words)-1]
	}
	seenAs := strings.NewReplacer("secret", "******", "\xe9", "\uFFFD")
	for line := 1; line <= 4; line++ {
		end, column := ends[random.IntN(len(ends))], 1
		for range 1 + random.IntN(6) {
			word := words[random.IntN(len(words))]
			fixed := word
			if word == "old" && random.IntN(2) == 0 {
				fixed = []string{"", "new😀", "old\nmore"}[random.IntN(3)]
				d.fixes = append(d.fixes, finding.Edit{Line: line, Column: column, Old: word, New: fixed})
			}
			d.seen, d.before, d.after = d.seen+seenAs.Replace(word), d.before+word, d.after+strings.ReplaceAll(fixed, "\n", end)
			column += len(utf16.Encode([]rune(word)))
		}
		d.seen, d.before, d.after = d.seen+"\n", d.before+end, d.after+end
	}
	last := []string{"", "no final newline"}[random.IntN(2)]
	d.seen, d.before, d.after = d.seen+last, d.before+last, d.after+last
	random.Shuffle(len(d.fixes), func(i, j int) { d.fixes[i], d.fixes[j] = d.fixes[j], d.fixes[i] })
	return d
}

func TestOnlyTheFixedBytesChange(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4)) //nolint:gosec // Tests must repeat.
	marks := []string{"", "\xEF\xBB\xBF", "\xFF\xFE", "\xFE\xFF"}
	lineEnds := [][]string{{"\n"}, {"\r\n"}, {"\r"}, {"\n", "\r\n"}}
	for i := range 160 {
		mark := marks[i%len(marks)]
		encode := func(text string) string {
			if len(mark) == 2 {
				text, _ = unicode.UTF16(mark == "\xFF\xFE", unicode.IgnoreBOM).NewEncoder().String(text) // true is little-endian
			}
			return mark + text
		}
		d := randomDraft(random, lineEnds[random.IntN(len(lineEnds))], len(mark) != 2)
		file := scanned(t, encode(d.before), d.seen)
		change := plan(t, file, d.fixes...)
		if len(change.refused) > 0 || strings.Contains(change.Diff(), "secret") {
			t.Fatalf("%q: refused %v, with the diff\n%s", d.before, change.refused, change.Diff())
		}
		check(t, write(t, change))
		expectContent(t, file.Disk, encode(d.after))
	}
}

func TestRefusals(t *testing.T) {
	file := scanned(t, "key: secret\n😀 one two\n", "key: ******\n😀 one two\n")
	first := finding.Edit{Line: 2, Old: "one", New: "1"}
	for want, fix := range map[string]finding.Edit{
		"no line 9":       {Line: 9, Old: "a", New: "b"},
		"no line 0":       {Old: "a", New: "b"},
		"is not there":    {Line: 2, Column: 3, Old: "one", New: "b"},
		"not there":       {Line: 1, Old: "secret", New: "b"},
		"holds a secret":  {Line: 1, Old: "******", New: `"******"`},
		"the same text":   {Line: 2, Old: "ne t", New: "b"},
		"changes nothing": {Line: 2, Old: "two", New: "two"},
	} {
		change := plan(t, file, first, fix, first)
		if len(change.refused) != 1 || !strings.Contains(change.refused[0].Error(), want) {
			t.Errorf("%s: refused %v", want, change.refused)
		}
		if string(change.After) != "key: secret\n😀 1 two\n" {
			t.Errorf("%s: the other fix gives %q", want, change.After)
		}
	}
}

func TestDamagedUTF16IsLeftAlone(t *testing.T) {
	if _, err := (Draft{}).Open(scanned(t, "\xFF\xFEa\x00\x00\xD8b\x00", "a\uFFFDb")); err == nil {
		t.Error("a lone surrogate would have been rewritten")
	}
}

func TestProposalsAreNeverPlanned(t *testing.T) {
	inRepo, inHistory := scanned(t, "old", "old"), scanned(t, "old", "old")
	inRepo.Kind, inHistory.Scope = facts.KindProposal, facts.ScopeHistory
	for _, file := range []facts.File{inRepo, inHistory} {
		if _, err := (Draft{}).Open(file); err == nil {
			t.Errorf("planned a change to %+v", file)
		}
	}
}

func TestAChangedFileIsRefused(t *testing.T) {
	file := scanned(t, "old\n", "old\n")
	change := plan(t, file, finding.Edit{Line: 1, Old: "old", New: "new"})
	check(t, os.WriteFile(file.Disk, []byte("old!"), 0o600))
	if _, err := (Draft{}).Open(file); !errors.Is(err, ErrChanged) {
		t.Errorf("Open: %v", err)
	}
	if err := write(t, change); !errors.Is(err, ErrChanged) {
		t.Errorf("Write: %v", err)
	}
	expectContent(t, file.Disk, "old!")
}

func TestHardLinksStayJoined(t *testing.T) {
	file := scanned(t, "a longer word\n", "a longer word\n")
	twin := file.Disk + ".twin"
	check(t, os.Link(file.Disk, twin))
	check(t, write(t, plan(t, file, finding.Edit{Line: 1, Old: "longer ", New: ""})))
	expectContent(t, file.Disk, "a word\n")
	expectContent(t, twin, "a word\n")
}

func TestAFileIsReplacedWholeAndKeepsItsMode(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no such modes, and cannot replace an open file")
	}
	for _, mode := range []os.FileMode{0o444, 0o640, 0o666, 0o755} {
		file := scanned(t, "old\n", "old\n")
		check(t, os.Chmod(file.Disk, mode))
		reader, err := os.Open(file.Disk)
		check(t, err)
		check(t, write(t, plan(t, file, finding.Edit{Line: 1, Old: "old", New: "new"})))
		var seen bytes.Buffer
		_, err = seen.ReadFrom(reader)
		check(t, errors.Join(err, reader.Close()))
		info, err := os.Stat(file.Disk)
		check(t, err)
		if info.Mode() != mode || seen.String() != "old\n" {
			t.Errorf("mode %v became %v, and an earlier reader saw %q", mode, info.Mode(), &seen)
		}
		expectContent(t, file.Disk, "new\n")
	}
}

func TestTheDiffIsInert(t *testing.T) {
	text := "\x1b[2Jclear\n::error::x\n\told \u202e\nkey" + strings.Repeat("\U000e0041", 20)
	file := scanned(t, text, text)
	file.Path = "a\nb.md"
	const want = `--- a/a\nb.md
+++ b/a\nb.md
@@ -1,4 +1,4 @@
 \x1b[2Jclear
 \::error::x
-	old \u202e
+	new\a \u202e
 key<hidden text>
\ No newline at end of file
`
	if got := plan(t, file, finding.Edit{Line: 3, Old: "old", New: "new\a"}).Diff(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
