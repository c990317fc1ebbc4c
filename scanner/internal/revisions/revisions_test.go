package revisions

import (
	"bufio"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

const sampleLog = "c1 100\x00\n:000000 100644 00 b1 A\x00a b.md\x00:000000 120000 00 b2 A\x00link.md\x00:000000 100644 00 b6 A\x00main.go\x00" +
	"c2 200\x00\n:100644 000000 b1 00 D\x00a b.md\x00" +
	"c3 300\x00\x00::100644 100644 100755 b3 b4 b5 MM\x00:odd name\x00"

func parse(log string) []Revision {
	return parseLog(bufio.NewReader(strings.NewReader(log)), func(path string) bool { return path != "main.go" })
}

func TestParseLogKeepsWhatEachCommitLeftInARegularFile(t *testing.T) {
	var got []string
	for _, r := range parse(sampleLog) {
		got = append(got, fmt.Sprintf("%s %d %s %s", r.Commit, r.At.Unix(), r.Blob, r.Path))
	}
	if want := []string{"c1 100 b1 a b.md", "c3 300 b5 :odd name"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestReadBatchGoesOnPastWhatItCannotRead(t *testing.T) {
	batch := bufio.NewReader(strings.NewReader("b1 missing\nb2 blob 9\ntoo large\nb3 blob 3\na\nb\nb4 blob 3\na"))
	var got []string
	err := readBatch(batch, 4, 5, func(_ int, content []byte, err error) {
		got = append(got, fmt.Sprint(string(content), errors.Is(err, ErrMissing), errors.Is(err, ErrTooLarge)))
	})
	if want := []string{"true false", "false true", "a\nbfalse false"}; !slices.Equal(got, want) || err == nil {
		t.Errorf("got %q and %v, want %q and an error", got, err, want)
	}
}

func FuzzParseLog(f *testing.F) {
	f.Add(sampleLog)
	f.Fuzz(func(t *testing.T, log string) {
		if slices.ContainsFunc(parse(log), func(r Revision) bool { return r.Blob == "" }) {
			t.Error("a revision has no blob")
		}
	})
}
